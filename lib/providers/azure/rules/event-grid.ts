import type { Resource } from '../../../hazards/resource';
import type { Rule, Selector } from '../../../hazards/rule';
import { needsGrant } from '../../shared/grants';
import { access, ANY_ROLE, roles } from '../shared/grants';
import { lookup } from '../../shared/lookup';
import { azurerm } from '../../shared/reports';
import { byId, itself, selected } from '../../shared/selectors';
import { byName } from '../shared/selectors';

/** 5.0 drops `_endpoint` from these names. */
const messagingDestinations = byId(
  ...['eventhub', 'service_bus_queue', 'service_bus_topic'].flatMap((destination) => [
    `${destination}_endpoint_id`,
    `${destination}_id`,
  ]),
);

/** The queue or container that a destination block names, whose scopes include its account. */
function inStorage(subscription: Resource, block: string, collection: string, argument: string) {
  const name = subscription.text(`${block}.${argument}`) ?? '';
  return subscription
    .texts(`${block}.storage_account_id`)
    .map((id) => `${id}/${collection}/${name}`);
}

/** 5.0 drops `source_arm_resource_id`. */
const systemTopicsOf = lookup({
  azurerm_eventgrid_system_topic: ['source_resource_id', 'source_arm_resource_id'],
});

/** A subscription on any other resource than a topic delivers through that resource's system topic. */
function topicOfScope(subscription: Resource): string[] {
  const scope = subscription.text('scope');
  const topics = systemTopicsOf(subscription, scope);
  return topics.length > 0 ? topics.map(itself) : subscription.texts('scope');
}

function accessOfDelivery(topic: Selector): Selector {
  return (subscription) => {
    const holders = (block: string) => {
      const identity = subscription.text(`${block}.user_assigned_identity`);
      if (identity !== undefined) return [identity];
      return subscription.has(block) ? selected(topic, subscription) : [];
    };
    const queues = inStorage(
      subscription,
      'storage_queue_endpoint',
      'queueServices/default/queues',
      'queue_name',
    );
    const deadLetters = inStorage(
      subscription,
      'storage_blob_dead_letter_destination',
      'blobServices/default/containers',
      'storage_blob_container_name',
    );
    return [
      ...access(holders('delivery_identity'), [...messagingDestinations(subscription), ...queues]),
      ...access(holders('dead_letter_identity'), deadLetters),
    ];
  };
}

export const eventGridRules: readonly Rule[] = [
  {
    id: 'event-grid-role-before-subscription',
    severity: 'error',
    cause:
      'Event Grid checks that the delivery identity may write to the destination when the subscription is created.',
    error: 'Managed Identity Authorization Error',
    remedy: "Add the identity's role assignments to the subscription's depends_on.",
    reports: [...azurerm(33434), 'Azure/bicep-registry-modules#5205'],
    checks: [
      needsGrant(
        {
          azurerm_eventgrid_event_subscription: accessOfDelivery(topicOfScope),
          azurerm_eventgrid_system_topic_event_subscription: accessOfDelivery(
            byName('azurerm_eventgrid_system_topic', 'system_topic'),
          ),
        },
        roles(ANY_ROLE),
      ),
    ],
  },
];
