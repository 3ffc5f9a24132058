import { addedEdges } from '../../lib/repair/edits';
import { isAnchor } from '../../lib/hazards/anchor-shapes';
import { Inventory } from '../../lib/hazards/inventory';
import { propose } from '../../lib/repair/propose';
import { repair } from '../support/repair';
import { estateOfJson } from '../support/estates';
import { builtInRules, providers } from '../../lib/providers';
import { labelOf } from './case';

export const only = (id: string) => builtInRules.filter((rule) => rule.id === id);

export const inventoryOf = (document) => new Inventory(estateOfJson(document), providers);

/** The findings (for chosen rules, their notes too), and the edits in the notation of a case. */
export function review(document, rules = builtInRules) {
  const planned = propose(inventoryOf(document), rules);
  const edges = [...addedEdges(planned)].flatMap(([later, earlier]) =>
    earlier
      .filter((address) => !isAnchor(address) && !isAnchor(later))
      .map((address) => `${labelOf(later)} -> ${labelOf(address)}`),
  );
  const timeouts = planned.timeouts.map(
    ({ resource, operation, duration }) => `${labelOf(resource)} ${operation} ${duration}`,
  );
  const locks = planned.locks.map(
    ({ resource, argument }) => `${labelOf(resource)} locks ${argument}`,
  );
  const precautions = planned.advice.filter(({ rule }) =>
    only(rule).some(
      ({ precaution, checks }) =>
        precaution ||
        checks.some(({ note, shape }) => note ?? ['must-follow', 'keeps-apart'].includes(shape)),
    ),
  );
  return {
    findings: [...planned.findings, ...(rules === builtInRules ? [] : precautions)],
    edits: [...edges, ...timeouts, ...locks].sort(),
  };
}

/** What `safe-order fix` makes of a document. */
export const repaired = (document) => JSON.parse(repair(JSON.stringify(document)));
