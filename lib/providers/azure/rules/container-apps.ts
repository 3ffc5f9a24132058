import type { Resource } from '../../../hazards/resource';
import { afterCreate, mustFollow, type Rule } from '../../../hazards/rule';
import { access, ANYWHERE, roles } from '../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import { azurerm, reportsIn } from '../../shared/reports';
import { each, is, isNew } from '../../shared/selectors';

const APPS = ['azurerm_container_app', 'azurerm_container_app_job'];

const registriesAt = lookup(
  withDataSources(['azurerm_container_registry'], (registry) => [
    registry.attribute('login_server'),
    `${registry.attribute('name')}.azurecr.io`,
  ]),
);

function accessToRegistries(app: Resource) {
  const registries = app.texts('registry.server').map((server) => registriesAt(app, server)[0]);
  const holders = app
    .texts('registry.identity')
    .map((identity) =>
      /^system-environment$/i.test(identity) ? app.text('container_app_environment_id') : identity,
    );
  return access(
    holders,
    registries.map((registry) => registry?.id ?? ANYWHERE),
  );
}

function pullsWithOwnIdentity(app: Resource): boolean {
  const [server, ...others] = app.texts('registry.server');
  // With several registries, the image may come from one that takes other credentials.
  if (server === undefined || others.length > 0) return false;
  return (
    is('registry.identity', 'System')(app) &&
    app.texts('template.container.image').some((image) => image.startsWith(`${server}/`)) &&
    isNew(app)
  );
}

export const containerAppsRules: readonly Rule[] = [
  {
    id: 'acr-pull-before-container-app',
    severity: 'error',
    cause:
      'A container app pulls its image while it is created, so its identity needs the role beforehand. A system-assigned identity does not exist by then.',
    error: 'Operation expired',
    otherErrors: ['unable to pull image using Managed identity'],
    remedy:
      "Pull with a user-assigned identity, and add its AcrPull assignment to the app's depends_on.",
    reports: [...azurerm(22432), ...reportsIn('microsoft/azure-container-apps', 646, 836)],
    checks: [
      mustFollow({
        dependents: each(APPS, accessToRegistries),
        prerequisites: roles(/^(AcrPull|AcrPush|(ACR|Container Registry) Repository .*)$/i),
        reverseIsSafe: true,
      }),
      afterCreate({
        resources: each(APPS, pullsWithOwnIdentity),
        problem: 'pulls its first image with a system-assigned identity',
      }),
    ],
  },
];
