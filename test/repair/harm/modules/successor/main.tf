variable "name" {}

resource "terraform_data" "this" {
  input = var.name

  lifecycle {
    create_before_destroy = true
  }
}
