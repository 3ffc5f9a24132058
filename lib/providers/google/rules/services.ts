import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule } from '../../../planner/rule';
import { google } from '../../shared/reports';
import { projectOf } from '../identity';

/** By how a type starts after `google_`, its API. Those that a new project has already are left out. */
const APIS: Readonly<Record<string, string>> = {
  alloydb: 'alloydb',
  apigee: 'apigee',
  artifact_registry: 'artifactregistry',
  certificate_manager: 'certificatemanager',
  cloud_run: 'run',
  cloud_scheduler: 'cloudscheduler',
  cloud_tasks: 'cloudtasks',
  cloudbuild: 'cloudbuild',
  cloudfunctions: 'cloudfunctions',
  cloudfunctions2: 'cloudfunctions',
  composer: 'composer',
  compute: 'compute',
  container_cluster: 'container',
  container_node_pool: 'container',
  dataflow: 'dataflow',
  dataproc_cluster: 'dataproc',
  dns: 'dns',
  eventarc: 'eventarc',
  filestore: 'file',
  firestore: 'firestore',
  gke_hub: 'gkehub',
  kms_key_ring: 'cloudkms',
  redis: 'redis',
  secret_manager: 'secretmanager',
  service_networking: 'servicenetworking',
  spanner: 'spanner',
  sql: 'sqladmin',
  vertex_ai: 'aiplatform',
  vpc_access: 'vpcaccess',
  workflows: 'workflows',
};
const PREFIX = new RegExp(`^google_(${Object.keys(APIS).join('|')})(_|$)`);

function apiOf(type: string): string | undefined {
  return APIS[PREFIX.exec(type)?.[1] ?? ''];
}

const service = (resource: Resource, name: string) =>
  `${projectOf(resource.configured)}/services/${name}`;

/** One that follows another resource of its API is in order once that one is, and needs no word. */
function serviceNeededFirst(resource: Resource): string | undefined {
  const api = apiOf(resource.type);
  if (api === undefined) return undefined;
  const { blocks, order } = resource.inventory.estate;
  const isFirst = !order.closure([resource.address]).some((address) => {
    const block = blocks.get(address);
    return address !== resource.address && block?.kind === 'resource' && apiOf(block.type) === api;
  });
  return isFirst ? service(resource, `${api}.googleapis.com`) : undefined;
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
      prerequisites: {
        google_project_service: (enabled) =>
          enabled.texts('service').map((name) => service(enabled, name)),
      },
      reverseIsSafe: true,
    }),
  ],
};
