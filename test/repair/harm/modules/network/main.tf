variable "name" {}

data "azurerm_kusto_cluster" "this" {
  name                = var.name
  resource_group_name = "rg"
}

resource "azurerm_virtual_network" "this" {
  name                = var.name
  resource_group_name = "rg"
  location            = data.azurerm_kusto_cluster.this.location
  address_space       = ["10.0.0.0/16"]
}
