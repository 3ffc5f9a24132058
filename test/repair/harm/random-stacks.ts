// Random stacks of `terraform_data`, data sources, locals and modules, each with one later change.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type App,
  TerraformDataSource,
  TerraformHclModule,
  TerraformLocal,
  TerraformResource,
  type TerraformStack,
} from 'cdktf';
import { OperationQueue } from 'cdktf-safe-order';
import fc from 'fast-check';

const READER = `
  data "null_data_source" "this" { inputs = { value = var.value } }
  resource "terraform_data" "this" { triggers_replace = data.null_data_source.this.outputs }`;
const MODULES = {
  reader: READER,
  unread: READER,
  plain: 'resource "terraform_data" "this" { triggers_replace = var.value }',
  successor: `resource "terraform_data" "this" {
    triggers_replace = var.value
    lifecycle { create_before_destroy = true }
  }`,
};

type Kind = 'member' | 'resource' | 'data' | 'checked' | 'local' | keyof typeof MODULES;

/** @param odds of having a reference, and of having a `depends_on`, to an earlier part */
function partOf(kinds: Kind[], odds: number) {
  const link = fc.tuple(fc.nat(99), fc.nat()).map(([roll, n]) => (roll < odds * 100 ? [n] : []));
  return fc.record({
    kind: fc.constantFrom(...kinds),
    /** Leads its name, so that the sorted order is not that of the references. */
    rank: fc.constantFrom(...'abcdefgh'),
    queues: fc.constantFrom(['one'], ['one'], ['one'], ['two'], ['one', 'two']),
    createsFirst: fc.nat(5).map((roll) => roll === 0),
    reads: link,
    dependsOn: link,
    fate: fc.constantFrom('kept', 'kept', 'kept', 'updated', 'replaced', 'added', 'removed'),
  });
}

/** Members, what hangs on them, and what hangs on that. */
const parts = fc
  .tuple(
    fc.array(partOf(['member'], 0.1), { minLength: 3, maxLength: 5 }),
    fc.array(partOf(['resource', 'data', 'local', 'plain', 'successor'], 0.6), { maxLength: 2 }),
    fc.array(partOf(['data', 'checked', 'reader', 'unread'], 0.7), { minLength: 1, maxLength: 2 }),
    fc.array(partOf(['member', 'resource'], 0.6), { maxLength: 2 }),
  )
  .map((layers) => layers.flat());

export type Parts = typeof parts extends fc.Arbitrary<infer Sample> ? Sample : never;

export function randomStacks(seed: number, numRuns: number): Parts[] {
  return fc.sample(parts, { seed, numRuns, unbiased: true });
}

export type Order = 'none' | 'library' | 'plain chain';

/** Every address starts with the prefix, so that many stacks can share one root module. */
export function declareParts(
  stack: TerraformStack,
  prefix: string,
  parts: Parts,
  { isChanged, order }: { isChanged: boolean; order: Order },
): void {
  /** Those that others may use. A change to the references between members is a case of its own. */
  const lasting: { address: string; value: string }[] = [];
  const members: TerraformResource[] = [];

  for (const [index, { kind, rank, queues, createsFirst, fate, ...links }] of parts.entries()) {
    const comesOrGoes = kind === 'member' && ['added', 'removed'].includes(fate);
    if (comesOrGoes && isChanged !== (fate === 'added')) continue;
    const id = `${prefix}_${rank}${index}`;
    const pick = (picks: number[]) => picks.flatMap((n) => lasting[n % lasting.length] ?? []);
    const version = (when: string) => String(isChanged && fate === when);
    const value =
      pick(links.reads)
        .map(({ value }) => `\${${value}}`)
        .join() || 'none';
    const dependsOn = pick(links.dependsOn).map(({ address }) => ({ fqn: address }));

    if (kind === 'member' || kind === 'resource') {
      const resource = new TerraformResource(stack, id, {
        terraformResourceType: 'terraform_data',
        dependsOn,
        lifecycle: { createBeforeDestroy: createsFirst && !comesOrGoes },
      });
      resource.addOverride('input', version('updated'));
      resource.addOverride('triggers_replace', [version('replaced'), value]);
      if (kind === 'member') members.push(resource);
      for (const queue of kind === 'member' && order === 'library' ? queues : []) {
        OperationQueue.of(stack, `${prefix} ${queue}`).add(resource);
      }
      const address = `terraform_data.${id}`;
      if (!comesOrGoes) lasting.push({ address, value: `${address}.id` });
    } else if (kind === 'data' || kind === 'checked') {
      const condition = { condition: '${self.id != ""}', errorMessage: 'No ID.' };
      new TerraformDataSource(stack, id, {
        terraformResourceType: 'null_data_source',
        dependsOn,
        lifecycle: kind === 'checked' ? { postcondition: [condition] } : undefined,
      }).addOverride('inputs', { value });
      const address = `data.null_data_source.${id}`;
      lasting.push({ address, value: `${address}.outputs.value` });
    } else if (kind === 'local') {
      new TerraformLocal(stack, id, value);
      lasting.push({ address: `local.${id}`, value: `local.${id}` });
    } else {
      new TerraformHclModule(stack, id, {
        source: `./modules/${kind}`,
        skipAssetCreationFromLocalModules: true,
        dependsOn,
        variables: { value },
      });
      lasting.push({ address: `module.${id}`, value: `module.${id}.value` });
    }
  }
  if (order === 'plain chain') chainInDeclaredOrder(members);
}

/** The control. Unlike the order of the names, that of the declarations closes no cycle. */
function chainInDeclaredOrder(members: readonly TerraformResource[]): void {
  for (const [index, member] of members.slice(1).entries()) {
    member.dependsOn = [...(member.dependsOn ?? []), `terraform_data.${members[index].node.id}`];
  }
}

export function writeModules(folder: string, names = Object.keys(MODULES)): void {
  for (const name of names) {
    mkdirSync(join(folder, 'modules', name), { recursive: true });
    writeFileSync(
      join(folder, 'modules', name, 'main.tf'),
      `variable "value" {}\n${MODULES[name]}\noutput "value" { value = terraform_data.this.id }\n`,
    );
  }
}

/** Lets the synthesis see every module but `unread`. */
export function showModules(stack: TerraformStack): void {
  const folder = join((stack.node.root as App).outdir, 'stacks', stack.node.id);
  writeModules(folder, ['reader', 'plain', 'successor']);
}
