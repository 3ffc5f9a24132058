import { azurerm, documentOf, labelOf } from './case';
import { estate } from './estate';
import { repaired, review } from './review';

const documentFor = (version: string) => documentOf({ ...azurerm(version), ...estate });

const reported = (document) =>
  review(document).findings.map(({ rule, resources }) => `${rule} ${labelOf(resources[0])}`);

const PEERINGS = ['vnet-peering-during-subnet-writes toHub'];

test.each([
  ['4.55.0', PEERINGS],
  ['4.74.0', PEERINGS],
  ['5.2.0', []],
])(
  'an ordinary estate on azurerm %s hears only of what a later provider mends',
  (version, expected) => {
    expect(reported(documentFor(version))).toEqual(expected);
    expect(reported(repaired(documentFor(version)))).toEqual([]);
  },
);
