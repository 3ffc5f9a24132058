import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule } from '../../../planner/rule';
import { blockAddressOf } from '../../../terraform/addresses';
import { lookup } from '../../shared/lookup';
import { google } from '../../shared/reports';
import { projectOf } from '../identity';

/** By how a type starts after `google_`, its API. Those that a new project has already are left out. */
export const APIS: Readonly<Record<string, string>> = {
  alloydb: 'alloydb',
  apigee: 'apigee',
  artifact_registry: 'artifactregistry',
  bigquery_data_transfer: 'bigquerydatatransfer',
  bigtable_instance: 'bigtableadmin',
  binary_authorization: 'binaryauthorization',
  certificate_manager: 'certificatemanager',
  cloud_run: 'run',
  cloud_scheduler: 'cloudscheduler',
  cloud_tasks: 'cloudtasks',
  cloudbuild: 'cloudbuild',
  clouddeploy: 'clouddeploy',
  cloudfunctions: 'cloudfunctions',
  cloudfunctions2: 'cloudfunctions',
  composer: 'composer',
  compute: 'compute',
  container_cluster: 'container',
  container_node_pool: 'container',
  dataflow: 'dataflow',
  dataform: 'dataform',
  dataplex: 'dataplex',
  dataproc_cluster: 'dataproc',
  datastream: 'datastream',
  dns: 'dns',
  eventarc: 'eventarc',
  filestore: 'file',
  firestore: 'firestore',
  gke_hub: 'gkehub',
  healthcare: 'healthcare',
  identity_platform: 'identitytoolkit',
  kms_key_ring: 'cloudkms',
  memcache: 'memcache',
  network_connectivity: 'networkconnectivity',
  network_security: 'networksecurity',
  network_services: 'networkservices',
  privateca: 'privateca',
  recaptcha_enterprise: 'recaptchaenterprise',
  redis: 'redis',
  secret_manager: 'secretmanager',
  service_networking: 'servicenetworking',
  spanner: 'spanner',
  sql: 'sqladmin',
  storage_transfer: 'storagetransfer',
  vertex_ai: 'aiplatform',
  vpc_access: 'vpcaccess',
  workbench: 'notebooks',
  workflows: 'workflows',
};
const PREFIX = new RegExp(`^google_(${Object.keys(APIS).join('|')})(_|$)`);

function apiOf(type: string): string | undefined {
  return APIS[PREFIX.exec(type)?.[1] ?? ''];
}

const service = (resource: Resource, name: string) =>
  `${projectOf(resource.configured)}/services/${name}`;

const enablers = {
  google_project_service: (enabler: Resource) =>
    enabler.texts('service').map((name) => service(enabler, name)),
};
const enablersOf = lookup(enablers);

/** One that follows another resource of its API is in order once that one is, and needs no word. */
function serviceNeededFirst(resource: Resource): string | undefined {
  const api = apiOf(resource.type);
  if (api === undefined) return undefined;
  const needed = service(resource, `${api}.googleapis.com`);
  if (enablersOf(resource, needed).length === 0) return needed;

  const { blocks, order } = resource.inventory.estate;
  const upstream = new Set(order.dependenciesOf(resource.instance.node));
  for (const node of upstream) {
    const block = blocks.get(blockAddressOf(node));
    if (block?.kind === 'resource' && apiOf(block.type) === api) return undefined;
    for (const next of order.dependenciesOf(node)) upstream.add(next);
  }
  return needed;
}

export const serviceBeforeResources: Rule = {
  id: 'google-service-before-resources',
  severity: 'warning',
  cause: 'An API refuses every call until it is enabled, and no resource refers to its API.',
  error: 'API has not been used in project',
  otherErrors: ['SERVICE_DISABLED', 'accessNotConfigured'],
  remedy:
    'In a new project an API can need a minute more to take effect. Add its google_project_service to depends_on.',
  reports: ['hashicorp/terraform#13109', ...google(11020, 2129, 16883)],
  checks: [
    mustFollow({
      dependents: { '*': serviceNeededFirst },
      prerequisites: enablers,
      reverseIsSafe: true,
    }),
  ],
};
