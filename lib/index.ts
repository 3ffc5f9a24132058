export type { AdoptionProps } from './constructs/shared/adoption';
export type { Timeouts } from './constructs/shared/checks';
export {
  OrderedConstruct,
  type OrderedConstructProps,
} from './constructs/shared/ordered-construct';
export { describeOrder } from './ordering/describe-order';
export { OperationQueue, type OperationQueueOptions } from './ordering/operation-queue';
export type { Finding, Wait } from './graph/plan';
