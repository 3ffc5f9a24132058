// What a random estate can have. To cover a new case, add a feature to the list.
import { setTimeout as sleep } from 'node:timers/promises';
import { itemsBlock, ITEMS_TAKE_TURNS } from '../items';
import type { ItemCall, Items } from '../items';

/** An estate in the making. It is built twice from one seed: for the plain engine and for the gate. */
export interface Draft {
  readonly items: Items;
  /** A whole number from `least` to `most`. */
  readonly between: (least: number, most: number) => number;
  /** Parts of the root module. */
  readonly blocks: string[];
  readonly files: Record<string, string>;
  /** The rules of safe-order.json. */
  readonly rules: object[];
  /** Each runs before every call to the service, and may throw to refuse it. */
  readonly behaviours: ((call: ItemCall) => unknown)[];
  /** The body of a shell script around the engine. */
  wrapper?: string;
  usesSavedPlan?: boolean;
  /** The arguments of an apply that comes before the one that is compared. */
  earlier?: string[];
  /** Some items belong to another state, so none can be called lost. */
  hasOtherStates?: boolean;
}

const WRAPPERS = [
  'export ACCOUNT=wrapped; exec "$ENGINE" "$@"',
  'ACCOUNT=wrapped "$ENGINE" "$@"; exit $?',
  'case $1 in plan|apply) export ACCOUNT=wrapped ;; esac; exec "$ENGINE" "$@"',
  'export ACCOUNT=wrapped; here=$PWD; cd /; exec "$ENGINE" -chdir="$here" "$@"',
];

export const FEATURES: Record<string, (draft: Draft) => void> = {
  queues({ blocks, rules, between }) {
    blocks.push(
      itemsBlock('queued', between(6, 24), `parent = "p\${count.index % ${between(1, 3)}}"`),
    );
    rules.push(ITEMS_TAKE_TURNS);
  },

  'long queue'({ blocks, rules }) {
    blocks.push(itemsBlock('lined', 40, 'parent = "long"'));
    if (!rules.includes(ITEMS_TAKE_TURNS)) rules.push(ITEMS_TAKE_TURNS);
  },

  'slow calls'({ behaviours, between }) {
    const milliseconds = between(5, 30);
    behaviours.push(() => sleep(milliseconds));
  },

  provisioners({ items, blocks, between }) {
    const step = items.provisioner('sleep 0.05');
    blocks.push(
      itemsBlock('provisioned', between(1, 4), step),
      `resource "terraform_data" "step" {\n count = ${between(6, 12)}\n ${step}\n}`,
    );
  },

  aliases({ blocks, between }) {
    for (let alias = between(1, 4); alias > 0; alias--) {
      // Some are configured only once an earlier item exists.
      const account = between(0, 1) ? `"alias${alias}"` : `"for-\${x_item.plain[0].id}"`;
      blocks.push(
        `provider "x" {\n alias = "a${alias}"\n account = ${account}\n}`,
        itemsBlock(`aliased${alias}-`, between(1, 3), `provider = x.a${alias}\n parent = "p0"`),
      );
    }
  },

  wrapper(draft) {
    draft.wrapper = WRAPPERS[draft.between(0, WRAPPERS.length - 1)];
  },

  'nested engine'(draft) {
    const { provider, workspace } = draft.items;
    draft.hasOtherStates = true;
    const engine = draft.between(0, 2) === 0 ? workspace.engine.executable : workspace.engine.name;
    const command = `${engine} init -plugin-dir=${provider.mirror} && ${engine} apply -auto-approve`;
    draft.files['inner/main.tf'] = itemsBlock('inner', 1);
    draft.blocks.push(`resource "terraform_data" "nested" {
      provisioner "local-exec" {
        command     = "${command}"
        working_dir = "inner"
        environment = { ACCOUNT = "inner" }
      }
    }`);
    // It runs beside the outer engine's own calls.
    draft.items.uncounted = 'inner';
  },

  'a passing refusal'({ behaviours, rules }) {
    let isBusy = true;
    rules.push({ retryOn: ['ParentIsBusy'] });
    behaviours.push(({ operation, name }) => {
      if (!isBusy || operation !== 'create' || name !== 'plain1') return;
      isBusy = false;
      throw new Error('409 ParentIsBusy');
    });
  },

  'a lasting refusal'({ behaviours, blocks }) {
    blocks.push(itemsBlock('refused', 1), itemsBlock('behind', 1, 'value = x_item.refused[0].id'));
    behaviours.push(({ name }) => {
      if (name === 'refused0') throw new Error('400 InvalidName');
    });
  },

  'saved plan'(draft) {
    draft.usesSavedPlan = true;
  },

  'a later edit'(draft) {
    const { blocks, between } = draft;
    const block = (label: string, name: string, createsFirst: number) => `
      resource "x_item" "${label}" {
        count  = var.step == 1 ? ${between(2, 6)} : ${between(0, 6)}
        name   = "${name}\${count.index}"
        parent = "p0"
        value  = var.step
        lifecycle { create_before_destroy = ${createsFirst === 1} }
      }`;
    blocks.push(
      'variable "step" { default = 2 }',
      block('updated', 'updated', 0),
      block('replaced', 'replaced${var.step}-', between(0, 1)),
    );
    draft.earlier = ['-var=step=1', '-target=x_item.updated', '-target=x_item.replaced'];
  },

  // Each item names another at random, so some wait in a ring, and some against the user's own order.
  prerequisites({ blocks, rules, between }) {
    const count = between(3, 8);
    for (let at = 0; at < count; at++) {
      const after = at > 0 && between(0, 2) === 0 ? `depends_on = [x_item.linked${at - 1}-]` : '';
      const value = `value = "linked${between(0, count - 1)}-0"`;
      blocks.push(itemsBlock(`linked${at}-`, 1, `${value}\n ${after}`));
    }
    const mustFollow = { dependents: { x_item: ['value'] }, prerequisites: { x_item: ['name'] } };
    rules.push({ id: 'links', mustFollow });
  },
};
