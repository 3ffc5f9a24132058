import { resolve } from 'node:path';
import { Findings, listed } from '../../analysis/findings';
import type { Finding } from '../../analysis/assessment';
import { keyOf, moduleInstanceOf, type Step } from '../../terraform/addresses';
import { groupBy, sortedUnique } from '../../terraform/collections';
import {
  type Block,
  type Estate,
  type Instance,
  isManaged,
  listedType,
} from '../../terraform/estate';
import type { JsonObject } from '../../terraform/json';
import { blocksOf } from '../../terraform/modules/dependencies';
import type { Stack } from '../input';
import type { ModuleReader } from '../module-reader';
import { ownFilesOf } from '../source-stack';
import { applyOrder } from './apply-order';
import { configuredCalls } from './configuration';
import { reportLateReads } from './late-reads';
import { type ModuleInstance, type PlannedResource, readModules } from './modules';
import { Origins } from './origins';
import { type OwnSource, ownSourceIn } from './own-source';
import { PlannedInstance } from './planned-instance';
import { PLAN, PlannedValues } from './planned-values';
import { ProviderConfigurations } from './provider-configurations';
import { reportRenamings } from './renamings';
import { PlanSecrets } from './secrets';
import { childOf, referencesIn } from './traversal';

const OWN_FOLDER = 'Check the plan in its own folder';

/** Reads the output of `terraform show -json` or `tofu show -json`, which lies in a folder. */
export function readPlan(
  document: JsonObject,
  folder: string,
  reader: ModuleReader,
  secrets = new PlanSecrets(document),
): Stack {
  const configured = configuredCalls(document);
  const { root, resources } = readModules(document, configured[0], secrets);
  const origins = new Origins(document.variables);
  const values = new PlannedValues(origins, new ProviderConfigurations(document, root, origins));

  const plan = { document, resources, blocks: blocksOf(configured) };
  const { source, notes } = findSource([folder, '.'], (each) => ownSourceIn(each, plan, reader));
  const calls = source?.calls ?? configured;
  const declared = source?.estate.blocks ?? plan.blocks;
  const blocks = withActions(declared, resources, source !== undefined);

  const byType = groupBy(resources, ({ type, isData }) =>
    listedType({ kind: isData ? 'data' : 'resource', type }),
  );
  const instancesOf = (type: string): Instance[] => {
    const written = new Map(
      source?.estate.instances(type).map((instance) => [instance.address, instance]),
    );
    return (byType.get(type) ?? []).flatMap((resource) => {
      const block = blocks.get(resource.blockAddress);
      const own = resource.action === 'delete' ? undefined : written.get(resource.realAddress);
      return block ? new PlannedInstance(resource, block, values, own) : [];
    });
  };
  const estate: Estate = {
    name: PLAN,
    isPlan: true,
    blocks,
    order: applyOrder(calls, declared, resources),
    providerVersions: source?.estate.providerVersions ?? values.providers.constraints,
    instances: (type) =>
      (type === '*' ? [...byType.keys()].filter(isManaged) : [type]).flatMap(instancesOf),
    evaluate: (template) => source?.estate.evaluate(template),
    output: (name) => source?.estate.output(name),
    conceal: (text) => secrets.conceal(source?.estate.conceal(text) ?? text),
  };

  const findings = new Findings([PLAN]);
  reportLateReads(calls, declared, resources, findings);
  reportRenamings(
    resources,
    (resource, name) => {
      const setting = values.providers.settingOf(resource, name);
      return typeof setting === 'string' ? setting : undefined;
    },
    findings,
  );

  const byAddress = new Map(resources.map((resource) => [resource.address, resource]));
  return {
    estate,
    folder: source?.folder ?? folder,
    files: source ? ownFilesOf(calls) : [],
    dependencies: [],
    // Values are traced when a rule reads them.
    get notes() {
      return [...notes, ...noteOnLocals(sortedUnique(values.hiddenLocals))];
    },
    assessment: findings.assessment(),
    reword(finding, isUndecided) {
      const directly = 'refer to the parent directly, and not through a computed key';
      if (isUndecided)
        return {
          ...finding,
          remedy: source ? `To decide it, ${directly}.` : `${OWN_FOLDER}, or ${directly}.`,
        };
      return source ? finding : withCaveatOnLocals(finding, byAddress);
    },
  };
}

function findSource(
  folders: readonly string[],
  read: (folder: string) => ReturnType<typeof ownSourceIn>,
): { source?: OwnSource; notes: string[] } {
  const notes: string[] = [];
  for (const folder of new Map(folders.map((each) => [resolve(each), each])).values()) {
    const source = read(folder);
    if (typeof source === 'object') return { source, notes: [] };
    if (source) notes.push(source);
  }
  return { notes };
}

/** Adds the blocks that only the state still has, and what the actions tell of the others. */
function withActions(
  declared: ReadonlyMap<string, Block>,
  resources: readonly PlannedResource[],
  hasSource: boolean,
): Map<string, Block> {
  const blocks = new Map(declared);
  for (const [address, block] of hasSource ? [] : declared)
    blocks.set(address, { ...block, declaration: undefined });
  for (const { blockAddress: address, type, isData, createsBeforeDestroy } of resources) {
    const module = moduleInstanceOf(address);
    const kind = isData ? 'data' : 'resource';
    const block = blocks.get(address) ?? {
      address,
      module,
      kind,
      type,
      dependencies: [],
      dependsOn: [],
    };
    blocks.set(address, createsBeforeDestroy ? { ...block, createsBeforeDestroy } : block);
  }
  return blocks;
}

/** The missing edge may exist after all, behind a local. */
function withCaveatOnLocals(
  finding: Finding,
  byAddress: ReadonlyMap<string, PlannedResource>,
): Finding {
  const locals = (finding.resources.length > 1 ? finding.resources : [])
    .flatMap((address) => byAddress.get(address) ?? [])
    .flatMap(({ block, module }) => [...referencesIn(block), ...argumentsOf(module)])
    .flatMap(([root, name = '']) => (root === 'local' ? [`local.${keyOf(name)}`] : []));
  if (locals.length === 0) return finding;
  const caveat = `Without its source, a plan does not show order that passes through ${listed(sortedUnique(locals))}.`;
  return { ...finding, message: `${finding.message} ${caveat}` };
}

function argumentsOf({ block, parent }: ModuleInstance): Step[][] {
  return parent ? [...referencesIn(childOf(block, 'expressions')), ...argumentsOf(parent)] : [];
}

function noteOnLocals(locals: readonly string[]): string[] {
  if (locals.length === 0) return [];
  return [
    `A plan does not show what a local refers to, so values and order could not be followed through ${listed(locals)}. ${OWN_FOLDER}.`,
  ];
}
