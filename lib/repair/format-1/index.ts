import { groupBy } from '../../terraform/collections';
import { type Block, type Estate, type Instance, listedType } from '../../terraform/estate';
import { isList, isObject, textOf } from '../../terraform/json';
import { oncePer } from '../../terraform/memoized';
import { namesIn } from '../../terraform/modules/bodies';
import { MAX_INSTANCES } from '../../terraform/modules/census';
import { isSymbolic } from '../../terraform/symbols';
import { parseTemplate } from '../../terraform/syntax/templates';
import { Inventory } from '../../hazards/inventory';
import { Folding, type ExpressionScope, valueOf } from './folding';
import { format1Identity } from './identity';

const ANY_KEY = '«each.key»';
const AT_MOST_ONE = /\?\s*[01]\s*:\s*[01]\s*\)?\s*\}$/;
const MAX_COUNT = 10_000;

type Keys = readonly (string | number | undefined)[];

export interface Format1Reading {
  readonly inventory: Inventory;
  /** Whether a text of this reading holds something that was passed to `sensitive()`. */
  readonly isSensitive: (text: string) => boolean;
}

/** A stack as state format 1 read it. It serves only to name anchors, and decides no edge. */
export function inFormat1(stack: Inventory): Format1Reading {
  const { inventory, folding } = readingOf(stack);
  return { inventory, isSensitive: (text) => folding.secrets.conceal(text) !== text };
}

const readingOf = oncePer((stack: Inventory): { inventory: Inventory; folding: Folding } => {
  const { safeguardsOf, enclosing } = stack.providers;
  const neighbour = (name: string) => {
    const other = stack.stackNamed(name);
    return other && readingOf(other);
  };
  const folding = new Folding(stack.estate, (name) => neighbour(name)?.folding);
  const inventory = new Inventory(
    foldedEstate(stack.estate, folding),
    { ...format1Identity, safeguardsOf, enclosing },
    (name) => neighbour(name)?.inventory,
  );
  return { inventory, folding };
});

function foldedEstate(estate: Estate, folding: Folding): Estate {
  const declared = [...estate.blocks.values()].filter(
    ({ type, declaration }) => type && declaration,
  );
  const byType = groupBy(declared, listedType);
  const evaluate = (template: string, site: ExpressionScope) =>
    valueOf(folding.fold(parseTemplate(template), site));

  const instancesOf = (block: Block, keys: Keys) =>
    keys.map((key): Instance => {
      const site = { block, repeat: key === undefined ? undefined : folding.repeatOf(block, key) };
      const { address, type, declaration } = block;
      return {
        address,
        type,
        block,
        node: address,
        provider: folding.providerOf(block),
        names: () => (declaration ? namesIn(declaration.body) : []),
        argument: (name) => valueOf(folding.member(site, name)),
        attribute: (path) => {
          const steps = path.map((step) => (typeof step === 'number' ? { index: step } : step));
          return valueOf(folding.attribute(block, steps, site.repeat));
        },
        setting: (name) => valueOf(folding.setting(block, name)),
        evaluate: (template) => evaluate(template, site),
      };
    });

  return {
    ...estate,
    // The names of anchors need the parent as it is spelled. `isSensitive` says when to hide it.
    conceal: (text) => text,
    instances(type) {
      const blocks =
        type === '*'
          ? declared.filter(({ kind }) => kind === 'resource')
          : (byType.get(type) ?? []);
      let left = MAX_INSTANCES;
      return blocks.flatMap((block) => {
        // No state holds so many instances, so no stored anchor depends on how the rest are named.
        const keys = left > 0 ? keysOf(block, folding) : [ANY_KEY];
        left -= keys.length;
        return instancesOf(block, keys);
      });
    },
    evaluate: (template) => evaluate(template, {}),
  };
}

function keysOf(block: Block, folding: Folding): Keys {
  const attributes = block.declaration?.body.attributes;
  const written = attributes?.get('count')?.value;
  if (written) {
    const text = written.kind === 'template' ? written.text : '';
    if (AT_MOST_ONE.test(text)) return [0];
    const count = Number(textOf(folding.fold(written, { block })));
    const isLiteral = count <= MAX_COUNT && !text.includes('var.');
    return isLiteral ? Array.from({ length: count }, (_, index) => index) : [ANY_KEY];
  }
  if (!attributes?.has('for_each')) return [undefined];
  const collection = folding.member({ block }, 'for_each');
  if (isObject(collection)) return Object.keys(collection);
  const keys = isList(collection) ? collection.map((item) => textOf(item) ?? ANY_KEY) : [ANY_KEY];
  return keys.some(isSymbolic) ? [ANY_KEY] : [...new Set(keys)];
}
