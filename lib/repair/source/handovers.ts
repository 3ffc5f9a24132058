// An edge that leaves a module is handed over in a variable: the resource waits for the variable,
// and the call sets it to what the resource needs. Other calls leave it empty.
import { parseAddress, providerNameOf } from '../../terraform/addresses';
import { groupBy, sortedUnique } from '../../terraform/collections';
import type { Block, Estate } from '../../terraform/estate';
import { literalIn } from '../../terraform/modules/module';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { isTofuFile } from '../tofu-files';
import type { Callers, LocalEdge, Root } from './callers';
import type { Addition, Site } from './edit';
import { edgesAt, localAddressOf, siteOf } from './sites';

const DESCRIPTION = 'What some resources of this module must wait for. The value is not used.';

export interface Handover {
  readonly waiter: Site;
  /** What it waits for, as the module that makes the call names it. */
  readonly target: string;
  readonly from: string;
  /** They are made together or not at all, and none if the variable's name is taken. */
  readonly edits: ReadonlyMap<string, Addition>;
  /** All the edges that the edits bring about. */
  readonly edges: readonly LocalEdge[];
}

interface Crossing {
  readonly estate: Estate;
  readonly block: Block;
  readonly call: Block;
  readonly target: string;
  readonly variable: string;
}

export function handoversIn(roots: readonly Root[], callers: Callers): Handover[] {
  const crossings = roots.flatMap(crossingsOf);
  const byVariable = groupBy(
    crossings,
    ({ block, variable }) => `${callers.folderOf(block)} ${variable}`,
  );
  return [...byVariable].flatMap(([id, alike]) => {
    // Whatever waits for the variable in one call waits for it in all.
    const waiters = sortedUnique([
      ...alike.map(({ block }) => localAddressOf(block)),
      ...alike.slice(0, 1).flatMap(presentWaitersOf),
    ]);
    return alike.flatMap((crossing) => handoverOf(crossing, id, waiters, callers) ?? []);
  });
}

function crossingsOf({ estate, proposal }: Root): Crossing[] {
  return proposal.waits.flatMap(({ resource, waitsFor, added }) => {
    const block = estate.blocks.get(resource);
    if (!added || !block?.caller || waitsFor.startsWith(block.module)) return [];
    const { type, name, local } = parseAddress(waitsFor);
    const variable = `after${type.slice(providerNameOf(type).length)}_${name}`;
    return { estate, block, call: block.caller, target: local, variable };
  });
}

function presentWaitersOf({ estate, block: { module }, variable }: Crossing): string[] {
  const address = `${module}var.${variable}`;
  if (!estate.blocks.has(address)) return [];
  return [...estate.blocks.values()]
    .filter(({ dependsOn }) => dependsOn.includes(address))
    .map(localAddressOf);
}

function handoverOf(
  crossing: Crossing,
  id: string,
  waiters: readonly string[],
  callers: Callers,
): Handover | undefined {
  const { estate, block, call, target, variable: name } = crossing;
  const [waiter, caller] = [siteOf(block), siteOf(call)];
  if (!waiter || !caller) return undefined;
  const [from, to] = [localAddressOf(block), `var.${name}`];
  const wait = { from, to, use: { caller: estate, block }, isIncidental: true };
  const edges = waiters.map((each) => ({
    from: `${localAddressOf(call)}.${each}`,
    to: target,
    use: { caller: estate, block: call },
    isIncidental: true,
  }));

  const edits = new Map<string, Addition>();
  const declared = estate.blocks.get(block.module + to)?.declaration;
  if (!declared || literalIn(declared.body, 'description') === DESCRIPTION) {
    if (!declared)
      edits.set(id, {
        kind: 'variable',
        file: fileForVariables(crossing, callers) ?? waiter.file,
        name,
        description: DESCRIPTION,
      });
    if (!call.declaration?.body.attributes.has(name))
      edits.set(`${callers.keyOf(call)} ${name}`, {
        kind: 'argument',
        ...caller,
        name,
        to: target,
      });
    if (!edgesAt(waiter).some((edge) => edge.to === to))
      edits.set(callers.idOf(wait), { kind: 'edge', ...waiter, to });
  }
  // A new variable is empty in every other call, so waiting for it changes nothing there.
  return { waiter, from, target, edits, edges: declared ? [wait, ...edges] : edges };
}

/** The file that holds the most variables of the module. It must be linked wherever the resource's file is. */
function fileForVariables({ estate, block }: Crossing, callers: Callers): FileSyntax | undefined {
  const isBeside = (each: Block) =>
    each.module === block.module && callers.of(each).length >= callers.of(block).length;
  const files = [...estate.blocks.values()]
    .filter((each) => each.kind === 'variable' && isBeside(each))
    .flatMap(({ declaration }) => declaration?.file ?? [])
    .filter((file) => file.language === 'hcl' && !isTofuFile(file));
  return [...groupBy(files, (file) => file).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
