- id: safe-order
  name: safe-order
  description: Finds ordering hazards in Terraform and OpenTofu source.
  language: node
  entry: safe-order check --recursive
  args: [.]
  # A hazard lies between files, so any change has every root module checked.
  pass_filenames: false
  # pre-commit matches no deleted file, and deleting one can break a chain of depends_on.
  always_run: true
