import type { Provider } from '../../hazards/provider';
import { azureIdentity } from '../azure/identity';
import { maasConstructRules } from './constructs';
import { maasRules } from './rules';

/** MAAS computes no ID from arguments, and minds no letter case. */
export const maas: Provider = {
  names: ['maas'],
  computed: () => undefined,
  parentOf: azureIdentity.parentOf,
  rules: [...new Set([...maasRules, ...maasConstructRules])],
};
