export { type Addresses, addressesOf, assertAddressesKept } from './addresses';
export { assertNoFindings, type NoFindingsOptions } from './findings';
export { assertIndependent, assertTakeTurns, assertWaitsFor } from './order';
