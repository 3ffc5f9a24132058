// Refusals that several rules share. Each comes before anything has changed, and passes.

export const ANOTHER_OPERATION = [
  'AnotherOperationInProgress',
  'Another operation on this or dependent resource is in progress',
];

/** Their code, OperationNotAllowed, also covers lasting refusals, so the wording has to decide. */
export const CLUSTER_BUSY = [
  "there's an in progress",
  "there's an in-progress",
  'Another operation is in progress',
  'is in progress, please wait for it to finish',
  'EtagMismatch',
];

export const SERVER_BUSY = [
  'ServerBusy',
  'ServerIsBusy',
  'is busy with another operation',
  'is busy processing another operation',
];

/** From this release, a private endpoint is retried on RetryableError and a storage account's conflict. */
export const ENDPOINT_RETRIES = '4.41.0';
