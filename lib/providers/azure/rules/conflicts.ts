import type { Rule } from '../../../hazards/rule';
import { azurerm } from '../../shared/reports';
import { ANOTHER_OPERATION } from '../shared/conflicts';

/** It has no checks, since the other operation may be anybody's. The gate and `explain` use it. */
export const transientConflicts: Rule = {
  id: 'azure-operation-in-progress',
  severity: 'warning',
  cause:
    'Azure turns a change away while the resource, its parent or something that it refers to is busy with another.',
  error: 'AnotherOperationInProgress',
  retryOn: [
    ...ANOTHER_OPERATION,
    'ReferencedResourceNotProvisioned',
    'StorageAccountOperationInProgress',
    'ConflictingConcurrentWriteNotAllowed',
    'Cannot modify this site because another operation is in progress',
  ],
  remedy: 'Send the change again once the other operation has ended.',
  reports: [...azurerm(3780, 2605), 'Azure/terraform-provider-azapi#503'],
  checks: [],
};
