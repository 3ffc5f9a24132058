/** Issues and pull requests of one GitHub repository. */
export function reportsIn(repository: string, ...numbers: number[]): string[] {
  return numbers.map((number) => `${repository}#${number}`);
}

/** Issues and pull requests of the azurerm provider. */
export function azurerm(...numbers: number[]): string[] {
  return reportsIn('hashicorp/terraform-provider-azurerm', ...numbers);
}

/** Issues and pull requests of the aws provider. */
export function aws(...numbers: number[]): string[] {
  return reportsIn('hashicorp/terraform-provider-aws', ...numbers);
}

/** Issues and pull requests of the google provider. */
export function google(...numbers: number[]): string[] {
  return reportsIn('hashicorp/terraform-provider-google', ...numbers);
}
