import type { Finding } from '../analysis/assessment';
import { blockAddressOf } from '../terraform/addresses';
import type { Block, Estate } from '../terraform/estate';
import { isObject } from '../terraform/json';
import type { Position } from '../terraform/syntax/source-file';

export interface Located extends Position {
  readonly address: string;
}

/** Where a resource is declared. */
export interface Place extends Located {
  /** Its path in the CDKTF app. */
  readonly construct?: string;
  /** The `module` blocks that lead to it, the outermost first. */
  readonly calls?: readonly Located[];
}

export interface PlacedFinding extends Finding {
  /** Empty for a plan that is checked without its source. */
  readonly places: readonly Place[];
}

export function placed(finding: Finding, estates: ReadonlyMap<string, Estate>): PlacedFinding {
  const places = [...new Set(finding.resources)].flatMap((address) =>
    finding.stacks.flatMap(
      (name) => placeOf(address, estates.get(name)?.blocks.get(blockAddressOf(address))) ?? [],
    ),
  );
  // Units that share a module have its blocks in the same place.
  const unique = new Map(
    places.map((place) => [`${place.file}:${place.line} ${place.address}`, place]),
  );
  return { ...finding, places: [...unique.values()] };
}

/** A block and the calls around it, the outermost first. */
export function lineageOf(block: Block | undefined): Block[] {
  return block ? [...lineageOf(block.caller), block] : [];
}

function placeOf(address: string, block: Block | undefined): Place | undefined {
  const lineage = lineageOf(block);
  const all = lineage.flatMap(({ address, declaration }) =>
    declaration ? { address, ...declaration.file.source.positionAt(declaration.start) } : [],
  );
  const own = all.pop();
  if (!own || !block?.declaration) return undefined;
  const { remarks } = block.declaration.body;
  const path = isObject(remarks) && isObject(remarks.metadata) ? remarks.metadata.path : undefined;
  return {
    ...own,
    address,
    construct: typeof path === 'string' ? path : undefined,
    calls: all.length > 0 ? all : undefined,
  };
}
