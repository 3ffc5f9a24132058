import type { Identity } from '../../hazards/provider';
import type { Configured } from '../../terraform/estate';
import { withoutDoubt } from '../../terraform/symbols';
import { CREATE, idOf, UPDATE } from './azapi/addressing';
import { ANY_SUBSCRIPTION, comparableId, formatId, hostOf, nameIn, subscriptionIn } from './ids';

const subscriptionOf = (from: Configured) => from.setting('subscription_id') ?? ANY_SUBSCRIPTION;

export const azureIdentity: Identity = {
  computed(type, attribute, from) {
    if (type === 'azurerm_client_config' || type === 'azapi_client_config') {
      if (attribute === 'subscription_id') return subscriptionOf(from);
      if (attribute === 'subscription_resource_id') return `/subscriptions/${subscriptionOf(from)}`;
    }
    if (attribute === 'fqdn' && /^azurerm_dns_\w+_record$/.test(type)) {
      const host = hostOf(from.argument('name'), from.argument('zone_name'));
      return host && `${host}.`;
    }
    if (attribute !== 'id') return undefined;
    if ([CREATE, UPDATE, 'azapi_resource_id'].includes(type)) return idOf(from);
    return (
      // The equivalent of an azapi resource has its parent's whole ID, under the parent's type.
      from.argument(type) ??
      formatId(type, (name) =>
        name === 'subscription' ? subscriptionOf(from) : from.argument(name),
      )
    );
  },
  parentOf(selected) {
    const key = comparableId(withoutDoubt(selected));
    return { key, name: nameIn(key), realm: [subscriptionIn(selected)] };
  },
};
