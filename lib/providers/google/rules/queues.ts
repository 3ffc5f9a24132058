import { ANY_REALM } from '../../../hazards/provider';
import type { Resource } from '../../../hazards/resource';
import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns, throughOneProvider } from '../../shared/remedies';
import { google, reportsIn } from '../../shared/reports';
import { byId, each, onlyIf } from '../../shared/selectors';
import { quickLock } from '../../shared/shapes';
import { inProject, NETWORKS } from '../identity';

const MAGIC_MODULES = 'GoogleCloudPlatform/magic-modules';
const PERIMETER = 'google_access_context_manager_service_perimeter';

/** Selects what a name lies within, by leaving off its last collection and name. */
const holder = (path: string) => (resource: Resource) =>
  resource.texts(path).map((name) => name.replace(/\/[^/]+\/[^/]+$/, ''));

/** Each of these kinds has a lock of its own. */
const LOCKED_IN_APIGEE = ['google_apigee_instance', 'google_apigee_instance_attachment'];

const network = inProject(NETWORKS, 'network');
const peerings = { google_compute_network_peering: inProject(NETWORKS, 'network', 'peer_network') };

const ROUTER_PARTS = [
  'google_compute_router_interface',
  'google_compute_router_nat',
  'google_compute_router_peer',
];

function router(part: Resource): string[] {
  const region = part.text('region') ?? part.setting('region') ?? ANY_REALM;
  return inProject(`regions/${region}/routers`, 'router')(part);
}

export const queueRules: readonly Rule[] = [
  {
    id: 'google-apigee-organization-operations',
    severity: 'warning',
    cause:
      'An Apigee organization runs one long operation at a time, and up to 7.45 at least the provider retries only instances.',
    error: 'the resource is locked by another operation',
    retryOn: ['the resource is locked by another operation'],
    remedy: inTurns("the organization's instances, environments and attachments"),
    reports: [...google(10084, 10525, 10979, 11445), ...reportsIn(MAGIC_MODULES, 5911, 18649)],
    checks: [
      takesTurns({
        members: {
          ...each(
            [
              'google_apigee_endpoint_attachment',
              'google_apigee_environment',
              'google_apigee_instance',
            ],
            'org_id',
          ),
          google_apigee_instance_attachment: holder('instance_id'),
          google_apigee_envgroup_attachment: holder('envgroup_id'),
        },
        when: (members) =>
          !LOCKED_IN_APIGEE.some((locked) => members.every(({ type }) => type === locked)),
      }),
    ],
  },
  {
    id: 'google-network-peerings',
    severity: 'warning',
    cause:
      "A network takes one peering or route operation at a time. The provider's lock reaches neither service connections nor other stacks and aliases.",
    error: 'There is a peering operation in progress on the local or peer network',
    retryOn: ['operation in progress on the local or peer network'],
    remedy:
      "Add a network's peerings to the depends_on of its service connection. Change its peerings and routes through one provider configuration, or apply their stacks one after another.",
    reports: [
      ...google(3026, 3034),
      ...reportsIn('terraform-google-modules/terraform-example-foundation', 430, 1228, 243),
    ],
    checks: [
      takesTurns({ members: { ...peerings, google_compute_route: network }, lock: quickLock }),
      keepsApart({ later: { google_service_networking_connection: network }, earlier: peerings }),
    ],
  },
  {
    id: 'google-perimeter-writes',
    severity: 'warning',
    cause:
      "Changes to the perimeters of one access policy can undo each other without an error, and the provider's lock does not reach other stacks or aliases.",
    remedy:
      'Change the perimeters of one policy through one provider configuration, or apply their stacks one after another.',
    reports: [...google(20519, 20695), ...reportsIn(MAGIC_MODULES, 18903)],
    checks: [
      takesTurns({
        members: {
          ...each(
            [`${PERIMETER}_ingress_policy`, `${PERIMETER}_egress_policy`],
            holder('perimeter'),
          ),
          [`${PERIMETER}_resource`]: holder('perimeter_name'),
        },
        lock: quickLock,
      }),
    ],
  },
  {
    id: 'google-shared-lists',
    severity: 'warning',
    cause:
      "Each reads the list of its dataset or router, adds itself and writes the list back. The provider's lock covers one provider configuration, so between aliases or applies a write is lost.",
    remedy: throughOneProvider('the writes to one dataset or router'),
    checks: [
      takesTurns({
        members: { google_bigquery_dataset_access: inProject('datasets', 'dataset_id') },
        lock: quickLock,
      }),
      takesTurns({ members: each(ROUTER_PARTS, router), lock: quickLock }),
    ],
  },
  {
    id: 'google-org-policy-writes',
    severity: 'warning',
    cause:
      'Policies for managed and custom constraints conflict when they are written to one parent together, and the provider neither locks nor retries.',
    error: 'Error 409',
    retryOn: ['CONCURRENT_POLICY_CHANGES'],
    remedy: inTurns('the policies of one project, folder or organization'),
    reports: google(29271, 21297),
    checks: [
      takesTurns({
        members: {
          google_org_policy_policy: onlyIf(
            (policy) => /[/.](custom|managed)\./.test(policy.text('name') ?? ''),
            byId('parent'),
          ),
        },
      }),
    ],
  },
  {
    id: 'google-security-policy-associations',
    severity: 'warning',
    cause:
      'Associations of one security policy have failed when they were created together, and the provider neither locks nor retries.',
    remedy: inTurns('the associations of one policy'),
    reports: google(24415),
    checks: [
      takesTurns({
        members: { google_compute_organization_security_policy_association: 'policy_id' },
      }),
    ],
  },
  {
    id: 'google-operation-in-progress',
    severity: 'warning',
    cause:
      'Google turns a change away while another to the same instance, cluster or policy is under way. Current releases of the provider retry these, but a writer elsewhere can outlast that.',
    error: 'operationInProgress',
    retryOn: [
      'operationInProgress',
      'Operation failed because another operation was already in progress',
      'There were concurrent policy changes',
      'Aborted due to cross-transaction contention',
    ],
    otherErrors: ['is running incompatible operation', 'Please wait and try again once it is done'],
    remedy: 'Upgrade the provider, or apply with `safe-terraform`, which sends the change again.',
    reports: google(4370, 1558, 964, 12512, 16599),
    checks: [],
  },
];
