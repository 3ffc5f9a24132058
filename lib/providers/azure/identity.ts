import type { Identity } from '../../planner/provider';
import type { Configured } from '../../terraform/estate';
import { withoutDoubt } from '../../terraform/symbols';
import { ANY_SUBSCRIPTION, comparableId, formatId, nameIn, subscriptionIn } from './ids';

const subscriptionOf = (from: Configured) => from.setting('subscription_id') ?? ANY_SUBSCRIPTION;

/** Anchors in users' state are named by this, for every provider. It must not change. */
export const format1Identity: Identity = {
  computed(type, attribute, from) {
    if (type === 'azurerm_client_config' && attribute === 'subscription_id')
      return subscriptionOf(from);
    if (attribute !== 'id') return undefined;
    return formatId(type, (name) =>
      name === 'subscription' ? subscriptionOf(from) : from.argument(name),
    );
  },
  parentOf(selected) {
    const key = comparableId(withoutDoubt(selected));
    return { key, name: nameIn(key), realm: [subscriptionIn(selected)] };
  },
};

export const azureIdentity: Identity = format1Identity;
