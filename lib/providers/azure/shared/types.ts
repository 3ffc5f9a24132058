// Families of resource types that take the same arguments.

export const MACHINES = ['azurerm_linux_virtual_machine', 'azurerm_windows_virtual_machine'];
export const SCALE_SETS = [
  'azurerm_linux_virtual_machine_scale_set',
  'azurerm_windows_virtual_machine_scale_set',
];
export const WEB_APPS = [
  'azurerm_linux_web_app',
  'azurerm_windows_web_app',
  'azurerm_linux_function_app',
  'azurerm_windows_function_app',
];
export const FLEXIBLE_SERVERS = [
  'azurerm_mysql_flexible_server',
  'azurerm_postgresql_flexible_server',
];
