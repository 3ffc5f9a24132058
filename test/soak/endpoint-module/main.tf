variable "endpoint" {}

resource "azurerm_kusto_cluster_managed_private_endpoint" "this" {
  name                     = var.endpoint.name
  cluster_name             = var.endpoint.cluster
  resource_group_name      = var.endpoint.group
  private_link_resource_id = var.endpoint.account
  request_message          = var.endpoint.message
  group_id                 = "blob"
}
