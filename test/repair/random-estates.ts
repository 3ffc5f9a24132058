// Random HCL source with queues in the root module and in a called one, and a later edit of it.
// Each block has a file of its own, so that the edit can be made to what `fix` has written.
import fc from 'fast-check';

export type Files = Record<string, string>;

const chance = (odds: number) => fc.nat(99).map((roll) => roll < odds * 100);

const member = fc.record({
  /** Leads its name, so that the sorted order is not that of the user's own edges. */
  rank: fc.constantFrom(...'abcdefgh'),
  createsFirst: chance(0.1),
  /** The user has made it wait for the member that was declared before it. */
  isChained: chance(0.4),
  fate: fc.constantFrom('kept', 'updated', 'replaced', 'replaced', 'added', 'removed', 'renamed'),
});

const estate = fc.record({
  inner: fc.array(member, { minLength: 2, maxLength: 4 }),
  outer: fc.array(member, { maxLength: 3 }),
  /** Whether the members of the root module are in the queue of the called one. */
  sharesQueue: fc.boolean(),
  /** How the call comes to wait for a resource that is later replaced. */
  upstream: fc.constantFrom('input', 'depends_on', 'depends_on later', 'count'),
  /** Where a resource lies that all members must follow, and that is later replaced. */
  grant: fc.constantFrom('none', 'none', 'root', 'called', 'sibling'),
  /** What waits for the call, or for a member of the root module. */
  downstream: fc.constantFrom(
    'none',
    'none',
    'reader',
    'successor',
    'outer reader',
    'outer successor',
  ),
});

type Sample<T> = T extends fc.Arbitrary<infer Value> ? Value : never;
type Member = Sample<typeof member> & { name: string };
export type RandomEstate = Sample<typeof estate>;

export const randomEstates = (seed: number, numRuns: number) =>
  fc.sample(estate, { seed, numRuns, unbiased: true });

const MEMBERS = { terraform_data: ['input.queue'] };
const SHARED: Files = {
  'safe-order.json': JSON.stringify({
    rules: [
      { id: 'turns', takesTurns: MEMBERS },
      {
        id: 'grants',
        mustFollow: { dependents: MEMBERS, prerequisites: { null_resource: ['triggers.grant'] } },
      },
    ],
  }),
  'reader/main.tf': `data "null_data_source" "this" {}
resource "null_resource" "this" {
  triggers = { value = data.null_data_source.this.has_computed_default }
}
`,
};

const block = (header: string, ...lines: (string | false)[]) =>
  `${header} {\n${lines.flatMap((line) => (line ? `  ${line}\n` : [])).join('')}}\n`;
const bystander = (name: string, value: string, ...lines: string[]) =>
  block(`resource "null_resource" "${name}"`, `triggers = { value = ${value} }`, ...lines);
const CREATES_FIRST = 'lifecycle { create_before_destroy = true }';

function membersOf({ inner, outer, sharesQueue }: RandomEstate, id: string) {
  const named = (members): Member[] =>
    members.map((each, at) => ({ ...each, name: `${id}_${each.rank}${at}` }));
  return [
    { folder: `${id}/`, queue: id, members: named(inner) },
    { folder: '', queue: sharesQueue ? id : `${id} outer`, members: named(outer) },
  ];
}

function memberHcl({ name, createsFirst, fate }: Member, queue: string, before?: Member) {
  return block(
    `resource "terraform_data" "${name}"`,
    `input = { queue = "${queue}", version = "not updated" }`,
    'triggers_replace = "not replaced"',
    !!before && `depends_on = [terraform_data.${before.name}]`,
    createsFirst && !['added', 'removed'].includes(fate) && CREATES_FIRST,
  );
}

function callHcl(id: string, upstream: RandomEstate['upstream']) {
  const base = `null_resource.${id}_base`;
  return block(
    `module "${id}"`,
    `source = "./${id}"`,
    `base = ${upstream === 'input' ? `${base}.id` : '""'}`,
    upstream === 'count' && `count = length([${base}.id])`,
    upstream === 'depends_on' && `depends_on = [${base}]`,
  );
}

function grantPathOf({ grant }: RandomEstate, id: string) {
  return `${{ called: `${id}/`, sibling: `${id}_sibling/` }[grant] ?? ''}${id}_grant.tf`;
}

export function sourceOf(estates: readonly RandomEstate[]): Files {
  const files = { ...SHARED };
  for (const [at, each] of estates.entries()) {
    const id = `e${at}`;
    for (const { folder, queue, members } of membersOf(each, id)) {
      const present = members.filter(({ fate }) => fate !== 'added');
      for (const [index, one] of present.entries())
        files[`${folder}${one.name}.tf`] = memberHcl(
          one,
          queue,
          one.isChained ? present[index - 1] : undefined,
        );
    }
    files[`${id}/main.tf`] = `variable "base" {}\n${bystander('user', 'var.base')}`;
    files[`${id}_base.tf`] = bystander(`${id}_base`, '"not replaced"');
    files[`${id}_call.tf`] = callHcl(id, each.upstream);
    if (each.grant !== 'none')
      files[grantPathOf(each, id)] = bystander(`${id}_grant`, `"not replaced", grant = "${id}"`);
    if (each.grant === 'sibling')
      files[`${id}_sibling.tf`] = block(`module "${id}_sibling"`, `source = "./${id}_sibling"`);

    const lasting = membersOf(each, id)[1].members.findLast(
      ({ fate }) => !['added', 'removed'].includes(fate),
    );
    const target =
      each.downstream.startsWith('outer') && lasting
        ? `terraform_data.${lasting.name}`
        : `module.${id}`;
    const waits = `depends_on = [${target}]`;
    if (each.downstream.endsWith('reader'))
      files[`${id}_next.tf`] = block(`module "${id}_next"`, 'source = "./reader"', waits);
    if (each.downstream.endsWith('successor'))
      files[`${id}_next.tf`] = bystander(`${id}_next`, '1', waits, CREATES_FIRST);
  }
  return files;
}

/** Gives each member its fate. The entries that name a removed or renamed one are left as they are. */
export function edited(source: Files, estates: readonly RandomEstate[]): Files {
  const files = { ...source };
  const change = (path: string, from: string | RegExp, to: string) =>
    (files[path] = files[path].replace(from, to));
  for (const [at, each] of estates.entries()) {
    const id = `e${at}`;
    change(`${id}_base.tf`, 'not replaced', 'replaced');
    if (each.grant !== 'none') change(grantPathOf(each, id), 'not replaced', 'replaced');
    if (each.upstream === 'depends_on later')
      change(`${id}_call.tf`, '\n', `\n  depends_on = [null_resource.${id}_base]\n`);
    for (const { folder, queue, members } of membersOf(each, id)) {
      for (const one of members) {
        const { name, fate } = one;
        const path = `${folder}${name}.tf`;
        if (fate === 'added') files[path] = memberHcl(one, queue);
        if (fate === 'removed') change(path, /^resource[^]*?\n}\n/, '');
        if (fate === 'updated' || fate === 'replaced') change(path, `not ${fate}`, fate);
        if (fate !== 'renamed') continue;
        change(path, `"${name}"`, `"z_${name}"`);
        files[path] += block(
          'moved',
          `from = terraform_data.${name}`,
          `to = terraform_data.z_${name}`,
        );
      }
    }
  }
  return files;
}

/** What a user does once Terraform reports an entry of `depends_on`: corrects it, or deletes it. */
export function withEntriesMended(files: Files): Files {
  const mend = (path: string, text: string) => {
    const folder = path.slice(0, path.indexOf('/') + 1);
    const declared = Object.entries(files)
      .filter(([other]) => other.slice(0, other.indexOf('/') + 1) === folder)
      .join();
    const current = (entry: string) =>
      [entry, entry.replace('.', '.z_')].find(
        (each) =>
          /^(module|var)\./.test(each) || declared.includes(`"${each.replace('.', '" "')}"`),
      ) ?? [];
    return text.replace(
      /(?<=depends_on = \[)[^\]]*/g,
      (list) =>
        list
          .match(/[\w.]+/g)
          ?.flatMap(current)
          .join(', ') ?? '',
    );
  };
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, mend(path, text)]));
}
