import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { azurerm, reportsIn } from '../../shared/reports';
import { byId } from '../../shared/selectors';
import { labelled } from '../../shared/shapes';

const signalR = byId('signalr_service_id');
const webPubSub = byId('web_pubsub_id');

const certificatesAndDomains = {
  azurerm_signalr_service_custom_certificate: signalR,
  azurerm_signalr_service_custom_domain: signalR,
  azurerm_web_pubsub_custom_certificate: webPubSub,
  azurerm_web_pubsub_custom_domain: webPubSub,
};
const links = {
  azurerm_signalr_shared_private_link_resource: signalR,
  azurerm_web_pubsub_shared_private_link_resource: webPubSub,
};

export const signalRRules: readonly Rule[] = [
  {
    id: 'signalr-web-pubsub-children',
    severity: 'warning',
    cause:
      "SignalR and Web PubSub change one child at a time. The provider's lock covers certificates and domains, but not shared private links.",
    error: 'The resource is not in succeeded state',
    retryOn: ['The resource is not in succeeded state'],
    remedy: `${inTurns('the shared private links')} The certificates and domains follow the last.`,
    reports: [...azurerm(25828), ...reportsIn('Azure/azure-rest-api-specs', 23986, 23068)],
    checks: [
      takesTurns({ members: labelled('links', links) }),
      takesTurns({ members: certificatesAndDomains, lock: { minutesEach: 2, timeoutMinutes: 30 } }),
      // A certificate may be read from its vault through one of the links.
      keepsApart({ later: certificatesAndDomains, earlier: links }),
    ],
  },
];
