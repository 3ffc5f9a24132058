import type { FileSyntax } from '../terraform/syntax/tree';

/** Terraform does not read such a file, so no `.tf` file may refer to what only it declares. */
export function isTofuFile({ source }: FileSyntax): boolean {
  return /\.tofu(\.json)?$/.test(source.path);
}
