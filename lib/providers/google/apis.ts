// Which API a resource calls, as the provider's source records it, and which API creates an account.

/**
 * By how a type starts after `google_`, its API. Left out are the types of an organization, whose
 * calls count against the caller's project, and those of Resource Manager, such as a project's IAM
 * members: google_project_service needs that API itself.
 */
export const APIS: Readonly<Record<string, string>> = {
  active_directory: 'managedidentities',
  alloydb: 'alloydb',
  apigee: 'apigee',
  apihub: 'apihub',
  apikeys: 'apikeys',
  app_engine: 'appengine',
  apphub: 'apphub',
  artifact_registry: 'artifactregistry',
  backup_dr: 'backupdr',
  biglake: 'biglake',
  bigquery_analytics_hub: 'analyticshub',
  bigquery_connection: 'bigqueryconnection',
  bigquery_data_transfer: 'bigquerydatatransfer',
  bigquery_dataset: 'bigquery',
  bigquery_job: 'bigquery',
  bigquery_reservation: 'bigqueryreservation',
  bigquery_routine: 'bigquery',
  bigquery_table: 'bigquery',
  bigtable_instance: 'bigtableadmin',
  binary_authorization: 'binaryauthorization',
  certificate_manager: 'certificatemanager',
  cloud_ids: 'ids',
  cloud_run: 'run',
  cloud_scheduler: 'cloudscheduler',
  cloud_tasks: 'cloudtasks',
  cloudbuild: 'cloudbuild',
  cloudbuildv2: 'cloudbuild',
  clouddeploy: 'clouddeploy',
  cloudfunctions: 'cloudfunctions',
  cloudfunctions2: 'cloudfunctions',
  colab: 'aiplatform',
  composer: 'composer',
  compute: 'compute',
  container_analysis: 'containeranalysis',
  container_attached: 'gkemulticloud',
  container_cluster: 'container',
  container_node_pool: 'container',
  data_catalog: 'datacatalog',
  data_fusion: 'datafusion',
  data_pipeline: 'datapipelines',
  database_migration_service: 'datamigration',
  dataflow: 'dataflow',
  dataform: 'dataform',
  dataplex: 'dataplex',
  dataproc: 'dataproc',
  dataproc_gdc: 'dataprocgdc',
  dataproc_metastore: 'metastore',
  datastream: 'datastream',
  developer_connect: 'developerconnect',
  dialogflow: 'dialogflow',
  discovery_engine: 'discoveryengine',
  dns: 'dns',
  document_ai_processor: 'documentai',
  eventarc: 'eventarc',
  filestore: 'file',
  firebaserules: 'firebaserules',
  firestore: 'firestore',
  gke_backup: 'gkebackup',
  gke_hub: 'gkehub',
  healthcare: 'healthcare',
  iam_workload_identity_pool: 'iam',
  identity_platform: 'identitytoolkit',
  integration_connectors: 'connectors',
  kms_key_ring: 'cloudkms',
  logging_metric: 'logging',
  logging_project: 'logging',
  looker: 'looker',
  managed_kafka: 'managedkafka',
  memcache: 'memcache',
  memorystore: 'memorystore',
  monitoring: 'monitoring',
  netapp: 'netapp',
  network_connectivity: 'networkconnectivity',
  network_management: 'networkmanagement',
  network_security: 'networksecurity',
  network_services: 'networkservices',
  os_config_patch: 'osconfig',
  parameter_manager: 'parametermanager',
  privateca: 'privateca',
  pubsub: 'pubsub',
  pubsub_lite: 'pubsublite',
  recaptcha_enterprise: 'recaptchaenterprise',
  redis: 'redis',
  secret_manager: 'secretmanager',
  secure_source_manager: 'securesourcemanager',
  service_account: 'iam',
  service_directory: 'servicedirectory',
  service_networking: 'servicenetworking',
  sourcerepo: 'sourcerepo',
  spanner: 'spanner',
  sql: 'sqladmin',
  storage_bucket: 'storage',
  storage_transfer: 'storagetransfer',
  vertex_ai: 'aiplatform',
  vmwareengine: 'vmwareengine',
  vpc_access: 'vpcaccess',
  workbench: 'notebooks',
  workflows: 'workflows',
  workstations: 'workstations',
};

/** A project that the console or gcloud made has these from the start. One from Terraform has none. */
export const USUAL_APIS: ReadonlySet<string> = new Set([
  'analyticshub',
  'bigquery',
  'bigqueryconnection',
  'bigqueryreservation',
  'dataform',
  'dataplex',
  'logging',
  'monitoring',
  'storage',
]);

/** These must be on in the project of the caller, which a new project cannot be. */
export const CALLERS_APIS: ReadonlySet<string> = new Set(['iam']);

const LONGEST_FIRST = Object.keys(APIS).sort((a, b) => b.length - a.length);
const PREFIX = new RegExp(`^google_(${LONGEST_FIRST.join('|')})(_|$)`);

export function apiOf(type: string): string | undefined {
  return APIS[PREFIX.exec(type)?.[1] ?? ''];
}

/** By the first label of their domain, the accounts that are not at `gcp-sa-API`. */
const OLDER_AGENTS = new Map([
  ['cloud-redis', 'redis'],
  ['cloudbuild', 'cloudbuild'],
  ['cloudcomposer-accounts', 'composer'],
  ['compute-system', 'compute'],
  ['container-engine-robot', 'container'],
  ['dataflow-service-producer-prod', 'dataflow'],
  ['dataproc-accounts', 'dataproc'],
  ['developer', 'compute'],
  ['gcf-admin-robot', 'cloudfunctions'],
  ['serverless-robot-prod', 'run'],
  ['service-networking', 'servicenetworking'],
]);
const AGENT = /^serviceAccount:(?:service-)?(.+?)(?:-compute)?@([\w-]+)\.(?:iam\.)?gserviceaccount/;

/** An account that Google creates in a project for one API. */
export function agentIn(member: string): { projectNumber: string; api: string } | undefined {
  const [, projectNumber = '', domain = ''] = AGENT.exec(member) ?? [];
  const api = OLDER_AGENTS.get(domain) ?? /^gcp-sa-(\w+)$/.exec(domain)?.[1];
  return api === undefined ? undefined : { projectNumber, api };
}
