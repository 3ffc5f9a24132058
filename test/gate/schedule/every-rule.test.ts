// Each rule's own case goes through the gate with its changes in the worst order. The edges that
// `fix` would add say what must not happen.
import { Catalogue } from '../../../lib/hazards/catalogue';
import { hazardOf } from '../../../lib/hazards/compile';
import { catalogue } from '../../../lib/providers';
import { chain, documentOf, idOf, labelOf, many, numbered } from '../../providers/case';
import { cases } from '../../providers/cases';
import { estateOfJson } from '../../support/estates';
import { simulate } from '../simulation';

const NO_RULES = new Catalogue([]);

function edgesOf({ repair = [] }) {
  return repair.filter((edit) => edit.includes(' -> ')).map((edit) => edit.split(' -> '));
}

async function violations(each, rules) {
  const estate = estateOfJson(documentOf(each.stack));
  const { orders } = hazardOf(catalogue.find(each.rule));
  const edges = edgesOf(each);
  const labelled = (label) =>
    estate.instances('*').filter(({ block }) => labelOf(block.address) === label);
  const isOnSide = (side, { block }) => edges.some((edge) => edge[side] === labelOf(block.address));
  const spans = await simulate(estate, {
    rules,
    // What should come last is sent first, and what is at stake runs as long as it can.
    arrival: (instance) => Number(isOnSide(1, instance)) - Number(isOnSide(0, instance)),
    finish: (instance) => Number(isOnSide(0, instance) || isOnSide(1, instance)),
  });

  const isAmong = ({ types }, { type }) =>
    types.includes(type) || types.includes('*') || type.startsWith('azapi');
  const isFine = (one, other) => {
    const [mine, theirs] = [one, other].map(({ address }) => spans.get(address));
    const isDirected = orders.some(
      (check) =>
        check.isDirected && isAmong(check.dependents, one) && isAmong(check.prerequisites, other),
    );
    return mine.start > theirs.end || (!isDirected && theirs.start > mine.end);
  };
  // An edge joins whole blocks, though the rule may be about only some instances of the later one.
  return edges.filter(
    ([later, earlier]) =>
      !labelled(later).some((one) => labelled(earlier).every((other) => isFine(one, other))),
  );
}

/** A precaution, which `fix` leaves alone and so has no case with edges. */
const pools = {
  rule: 'aks-pools-take-turns',
  title: 'two pools of one cluster',
  stack: many(2, 'azurerm_kubernetes_cluster_node_pool', {
    kubernetes_cluster_id: idOf('ContainerService/managedClusters/aks'),
  }),
  repair: chain(numbered(2)),
};

const applicable = [...cases, pools].filter((each) => edgesOf(each).length > 0);

test.each(applicable)('$rule: $title', async (each) => {
  expect(await violations(each, catalogue)).toEqual([]);
  expect(await violations(each, NO_RULES)).not.toEqual([]);
});

test('every rule with an order or a queue has such a case', () => {
  const covered = new Set(applicable.map(({ rule }) => rule));
  const lacking = catalogue.hazards
    .filter(
      ({ rule, queues, orders }) => queues.length + orders.length > 0 && !covered.has(rule.id),
    )
    .map(({ rule }) => rule.id);
  expect(lacking).toEqual([]);
});
