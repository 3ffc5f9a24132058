/** Issues and pull requests of one GitHub repository. */
export function reportsIn(repository: string, ...numbers: number[]): string[] {
  return numbers.map((number) => `${repository}#${number}`);
}

/** Issues and pull requests of the azurerm provider. */
export function azurerm(...numbers: number[]): string[] {
  return reportsIn('hashicorp/terraform-provider-azurerm', ...numbers);
}
