import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';

const triggerActions: Rule = {
  id: 'auth0-trigger-actions',
  severity: 'error',
  cause:
    "Each reads the trigger's bindings, adds its own and writes them all back, with no lock, so of several at once some are lost.",
  remedy: `${inTurns('the actions of one trigger')} Or list them in one auth0_trigger_actions.`,
  checks: [takesTurns({ members: { auth0_trigger_action: 'trigger' } })],
};

export const auth0: Provider = {
  names: ['auth0'],
  ...uniqueWithin('domain'),
  rules: [triggerActions],
};
