- id: safe-order
  name: safe-order
  description: Finds ordering hazards in Terraform and OpenTofu source.
  language: node
  entry: safe-order check --recursive
  args: [.]
  # A hazard lies between files, so any change has every root module checked.
  pass_filenames: false
  files: \.(tf|tofu|tfvars)(\.json)?$|(^|/)(safe-order\.json|\.terraform\.lock\.hcl)$
