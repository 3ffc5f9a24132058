import type { Expression, FileSyntax } from './syntax/tree';

export const LOCK_FILE = '.terraform.lock.hcl';

/** What `init` has chosen for one provider. */
export interface Lock {
  /** `registry.terraform.io/hashicorp/azurerm` */
  readonly address: string;
  /** `azurerm` */
  readonly name: string;
  readonly version: string;
  readonly hashes: readonly string[];
}

export function locksIn({ body }: FileSyntax): Lock[] {
  return body.blocks.flatMap(({ type, labels: [address = ''], body: { attributes } }) => {
    const [version] = textsIn(attributes.get('version')?.value);
    if (type !== 'provider' || !version) return [];
    const name = address.slice(address.lastIndexOf('/') + 1);
    return [{ address, name, version, hashes: textsIn(attributes.get('hashes')?.value) }];
  });
}

function textsIn(expression: Expression | undefined): string[] {
  if (expression?.kind === 'tuple') return expression.items.flatMap(textsIn);
  return expression?.kind === 'literal' ? [String(expression.value)] : [];
}
