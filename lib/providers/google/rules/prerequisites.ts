import type { Resource } from '../../../hazards/resource';
import { afterCreate, mustFollow, type Rule, type Selector } from '../../../hazards/rule';
import { isSymbolic } from '../../../terraform/symbols';
import { lookup } from '../../shared/lookup';
import { ONLY_ON_DESTROY } from '../../shared/notes';
import { google } from '../../shared/reports';
import { byId, is, onlyIf } from '../../shared/selectors';
import { inProject, NETWORKS, TOPICS } from '../identity';

/** Its address is `service-N@gs-project-accounts…`. A member that is not known could be it. */
function mayBeStorageAgent(member: string): boolean {
  if (/gs-project-accounts|storage_project_service_account/.test(member)) return true;
  return isSymbolic(member) && !/@|google_service_account|service_identity/.test(member);
}

/** Selects what the members and bindings of a type grant to Cloud Storage in one role. */
function grantsToStorage(type: string, role: string, target: Selector) {
  const grant = (members: string) =>
    onlyIf(
      (each: Resource) => is('role', role)(each) && each.texts(members).some(mayBeStorageAgent),
      target,
    );
  return { [`${type}_iam_member`]: grant('member'), [`${type}_iam_binding`]: grant('members') };
}

const privateInstances = {
  google_sql_database_instance: inProject(NETWORKS, 'settings.ip_configuration.private_network'),
};
const networkOf = inProject(NETWORKS, 'network');
const instancesIn = lookup(privateInstances);
const instancesBehind = (connection: Resource) =>
  networkOf(connection).flatMap((network) => instancesIn(connection, network));

export const prerequisiteRules: readonly Rule[] = [
  {
    id: 'google-private-connection-before-sql',
    severity: 'error',
    cause:
      'An instance with a private address needs the private services connection of its network, and has no argument that could refer to it.',
    error: "the network doesn't have at least 1 private services connection",
    otherErrors: ['NETWORK_NOT_PEERED', 'Please create Service Networking connection'],
    remedy: "Add the network's google_service_networking_connection to the instance's depends_on.",
    reports: [...google(3245, 3697), 'terraform-google-modules/terraform-google-sql-db#39'],
    checks: [
      mustFollow({
        dependents: privateInstances,
        prerequisites: { google_service_networking_connection: networkOf },
      }),
    ],
  },
  {
    id: 'google-private-connection-outlives-sql',
    severity: 'warning',
    cause:
      'Cloud SQL lets go of a private services connection long after its instance is deleted, and until then the connection cannot be.',
    error: 'are still using this connection',
    remedy: 'Set deletion_policy = "ABANDON" on the connection, and apply that before you destroy.',
    reports: google(18834, 19908),
    checks: [
      afterCreate({
        resources: {
          google_service_networking_connection: (connection) =>
            !connection.has('deletion_policy') && instancesBehind(connection).length > 0,
        },
        problem: 'cannot be deleted soon after',
        alongWith: instancesBehind,
        note: ONLY_ON_DESTROY,
      }),
    ],
  },
  {
    id: 'google-key-grant-before-bucket',
    severity: 'error',
    cause:
      "Cloud Storage tries a bucket's key at once, and referring to the key does not wait for its grant.",
    error: 'Permission denied on Cloud KMS key',
    remedy: "Add the grant to the storage service account to the bucket's depends_on.",
    reports: ['terraform-google-modules/terraform-google-kms#39', ...google(10310)],
    checks: [
      mustFollow({
        dependents: { google_storage_bucket: 'encryption.default_kms_key_name' },
        prerequisites: grantsToStorage(
          'google_kms_crypto_key',
          'roles/cloudkms.cryptoKeyEncrypterDecrypter',
          byId('crypto_key_id'),
        ),
        reverseIsSafe: true,
      }),
    ],
  },
  {
    id: 'google-topic-grant-before-notification',
    severity: 'error',
    cause:
      'Cloud Storage checks that it may publish to the topic, and referring to the topic does not wait for its grant.',
    error: 'does not have permission to publish messages',
    otherErrors: ['Error 403'],
    remedy: "Add the grant to the storage service account to the notification's depends_on.",
    reports: ['GoogleCloudPlatform/cloud-foundation-fabric#360'],
    checks: [
      mustFollow({
        dependents: { google_storage_notification: inProject(TOPICS, 'topic') },
        prerequisites: grantsToStorage(
          'google_pubsub_topic',
          'roles/pubsub.publisher',
          inProject(TOPICS, 'topic'),
        ),
      }),
    ],
  },
];
