import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule, type Selector } from '../../../planner/rule';
import { blockAddressOf } from '../../../terraform/addresses';
import { lookup, withDataSources } from '../../shared/lookup';
import { google } from '../../shared/reports';
import { byId } from '../../shared/selectors';
import { agentIn, apiOf, CALLERS_APIS, USUAL_APIS } from '../apis';
import { projectOf } from '../identity';

const GRANT = /^google_.*_iam_(member|binding|policy)$/;
const OLD_STORAGE = /^storage-api\./;

const enablers = {
  google_project_service: (enabler: Resource) =>
    enabler
      .texts('service')
      .map(
        (name) =>
          `${projectOf(enabler.configured)}/services/${name.replace(OLD_STORAGE, 'storage.')}`,
      ),
};
const enablersOf = lookup(enablers);
const createdProjects = lookup({ google_project: byId('project_id') });
const projectsByNumber = lookup(
  withDataSources(['google_project'], (project) => project.attribute('number')),
);

/** The service of an API, unless the project can do without it or the resource waits for proof of it. */
function needed(
  resource: Resource,
  project: string,
  api: string,
  isProof: (type: string) => boolean,
): string | undefined {
  const isNew = createdProjects(resource, project.replace('projects/', '')).length > 0;
  if ((isNew ? CALLERS_APIS : USUAL_APIS).has(api)) return undefined;
  const service = `${project}/services/${api}.googleapis.com`;
  const isSettled = enablersOf(resource, service).length > 0 && followsAny(resource, isProof);
  return isSettled ? undefined : service;
}

function followsAny({ inventory, instance }: Resource, isWanted: (type: string) => boolean) {
  const { blocks, order } = inventory.estate;
  const upstream = new Set(order.dependenciesOf(instance.node));
  for (const node of upstream) {
    const block = blocks.get(blockAddressOf(node));
    if (block?.kind === 'resource' && isWanted(block.type)) return true;
    for (const next of order.dependenciesOf(node)) upstream.add(next);
  }
  return false;
}

/** A grant is made on something that exists, so its API is on. */
const firstCalledBy = (type: string) => (GRANT.test(type) ? undefined : apiOf(type));

/** One that follows another resource of its API is in order once that one is, and needs no word. */
function ownService(resource: Resource): string | undefined {
  const api = firstCalledBy(resource.type);
  if (api === undefined) return undefined;
  const project = projectOf(resource.configured);
  return needed(resource, project, api, (type) => firstCalledBy(type) === api);
}

/** An agent whose number leads to no project of the configuration may be any project's. */
function servicesOfAgents(grant: Resource): (string | undefined)[] {
  if (!GRANT.test(grant.type)) return [];
  const members = grant.texts(grant.type.endsWith('_member') ? 'member' : 'members');
  return members
    .flatMap((member) => agentIn(member) ?? [])
    .flatMap(({ projectNumber, api }) =>
      projectsByNumber(grant, projectNumber).map(({ configured }) =>
        needed(
          grant,
          projectOf(configured, 'project_id'),
          api,
          (type) => type === 'google_project_service_identity' || firstCalledBy(type) === api,
        ),
      ),
    );
}

/** Each instance of a repeated module may enable the same API, and one of them will do. */
const followsService = (selector: Selector) =>
  mustFollow({
    dependents: { '*': selector },
    prerequisites: enablers,
    reverseIsSafe: true,
    oneIsEnough: true,
    sharesFinding: true,
  });

export const serviceRules: readonly Rule[] = [
  {
    id: 'google-service-before-resources',
    severity: 'warning',
    cause: 'An API refuses every call until it is enabled, and no resource refers to its API.',
    error: 'API has not been used in project',
    otherErrors: ['SERVICE_DISABLED', 'accessNotConfigured'],
    remedy:
      'In a new project an API can need a minute more to take effect. Add its google_project_service to depends_on.',
    reports: [
      'hashicorp/terraform#13109',
      ...google(11020, 2129, 16883),
      'GoogleCloudPlatform/terraform-dynamic-javascript-webapp#48',
    ],
    checks: [followsService(ownService)],
  },
  {
    id: 'google-service-before-agent-grant',
    severity: 'warning',
    cause:
      "The account that Google makes for an API does not exist before that API is enabled, and an address built from the project's number does not wait for it.",
    error: '@developer.gserviceaccount.com does not exist',
    otherErrors: [
      '@cloudbuild.gserviceaccount.com does not exist',
      '-robot.iam.gserviceaccount.com does not exist',
      '-robot-prod.iam.gserviceaccount.com does not exist',
    ],
    remedy:
      "Some accounts appear only on first use: take those from a google_project_service_identity. Add the API's google_project_service to the grant's depends_on.",
    reports: [
      'GoogleCloudPlatform/gke-enterprise-mt#2',
      'GoogleCloudPlatform/genai-for-marketing#139',
    ],
    checks: [followsService(servicesOfAgents)],
  },
];
