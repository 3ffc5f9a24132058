import type { Provider } from '../../hazards/provider';
import { awsIdentity } from './identity';
import { containerRules } from './rules/containers';
import { networkingRules } from './rules/networking';
import { queueRules } from './rules/queues';
import { s3Rules } from './rules/s3';

export const aws: Provider = {
  names: ['aws'],
  ...awsIdentity,
  rules: [...containerRules, ...networkingRules, ...queueRules, ...s3Rules],
};
