// A plan that is checked in its own folder lays its values over the source, which has all the edges.
import { callAddressOf } from '../../terraform/addresses';
import { sortedUnique } from '../../terraform/collections';
import type { Block, Estate } from '../../terraform/estate';
import { InputError } from '../../terraform/input-error';
import type { JsonObject } from '../../terraform/json';
import { type Calls, estateOf } from '../../terraform/modules/estate-builder';
import { fromJson } from '../../terraform/values';
import { callsFrom, loaderFor } from '../module-calls';
import { type ModuleReader, terraformFilesIn } from '../module-reader';
import { surroundingsOf } from '../surroundings';
import type { PlannedResource } from './modules';
import { PLAN } from './planned-values';
import { childOf, entriesOf, holdsUnknown } from './traversal';

export interface OwnSource {
  readonly folder: string;
  readonly calls: Calls;
  readonly estate: Estate;
}

interface Planned {
  readonly document: JsonObject;
  readonly blocks: ReadonlyMap<string, Block>;
  readonly resources: readonly PlannedResource[];
}

/** Returns why not, where a folder has source that is not the plan's. */
export function ownSourceIn(
  folder: string,
  plan: Planned,
  reader: ModuleReader,
): OwnSource | string | undefined {
  if (terraformFilesIn(folder).length === 0) return undefined;
  const byAddress = new Map(
    plan.resources
      .filter(({ action }) => action !== 'delete')
      .map((each) => [each.realAddress, each]),
  );
  const variables = entriesOf(plan.document.variables).map(
    ([name, given]) => [name, fromJson(childOf(given, 'value'))] as const,
  );
  try {
    const calls = callsFrom(reader.moduleIn(folder), loaderFor(folder, reader));
    const estate = estateOf(calls, {
      ...surroundingsOf(folder),
      name: PLAN,
      variables: new Map(variables),
      planned(address, attribute) {
        const { values, unknown } = byAddress.get(address) ?? {};
        const value = childOf(values, attribute);
        return value === undefined || holdsUnknown(childOf(unknown, attribute))
          ? undefined
          : fromJson(value);
      },
    });
    const difference = differenceBetween(plan.blocks, estate.blocks);
    return difference
      ? `The source in ${folder} was not used, since it differs from the plan in ${difference}.`
      : { folder, calls, estate };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `The source in ${folder} was not used: ${error.message}`;
  }
}

/** An edge that was written after the plan was made would not order its apply. */
function differenceBetween(...sides: ReadonlyMap<string, Block>[]): string | undefined {
  const shapeOf = (block: Block | undefined) => block && sortedUnique(block.dependsOn).join();
  const [planned, written] = sides;
  const first = sides
    .flatMap((blocks) => [...blocks.values()])
    .filter(({ kind }) => kind === 'resource' || kind === 'module-start')
    .find(({ address }) => shapeOf(planned?.get(address)) !== shapeOf(written?.get(address)));
  return first && callAddressOf(first.address);
}
