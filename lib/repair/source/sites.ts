// From a block of an estate to the text that declares it.
import type { Block } from '../../terraform/estate';
import { oncePer } from '../../terraform/memoized';
import { asReference } from '../../terraform/syntax/references';
import type { BlockSyntax, Expression, FileSyntax } from '../../terraform/syntax/tree';
import type { Site } from './edit';

const indexOf = oncePer(
  ({ body }: FileSyntax) => new Map(body.blocks.map((block) => [addressOf(block), block])),
);

/** Nothing for a block that has no source, or whose source `init` would download again. */
export function siteOf(block: Block): Site | undefined {
  const file = block.isDownloaded ? undefined : block.declaration?.file;
  if (!file) return undefined;
  const syntax = indexOf(file).get(localAddressOf(block));
  return syntax && { file, block: syntax };
}

export function localAddressOf({ address, module }: Block): string {
  return address.slice(module.length);
}

/** The entries of a block's own `depends_on`, each with the address that it names. */
export function edgesAt({ block }: Site): { entry: Expression; to: string }[] {
  const list = block.body.attributes.get('depends_on')?.value;
  return (list?.kind === 'tuple' ? list.items : []).flatMap((entry) => {
    const [only] = entry.kind === 'template' ? entry.parts : [];
    const reference = asReference(only?.kind === 'interpolation' ? only.inner : entry);
    return reference ? { entry, to: reference.join('.') } : [];
  });
}

/** The addresses that an anchor lists. */
export function membersAt({ block }: Site): string[] {
  return [...block.body.attributes.values()]
    .flatMap(({ value }) => (value.kind === 'object' ? value.items : []))
    .flatMap(({ value }) => (value.kind === 'literal' ? String(value.value).split(',') : []));
}

function addressOf({ type, labels }: BlockSyntax): string {
  return (type === 'resource' ? labels : [type, ...labels]).join('.');
}
