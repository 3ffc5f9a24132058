// An API that several modules enable.
import { resource } from '../providers/source';
import { check, folder } from '../cli/harness';

const service = resource('google_project_service.api', 'service = "compute.googleapis.com"');
const networks = ['a', 'b'].map((name) => resource(`google_compute_network.${name}`)).join('\n');
const calls = (...names: string[]) =>
  names.map((name) => `module "${name}" {\n source = "./${name}"\n}`).join('\n');

const findingsWith = (root: string, own: string) =>
  check(
    folder({
      'main.tf': `${calls('apis', 'more_apis', 'network')}\n${root}`,
      'apis/main.tf': service,
      'more_apis/main.tf': service,
      'network/main.tf': `${networks}\n${own}`,
    }),
  ).findings;

const LATE = ['a', 'b'].map((name) => `module.network.google_compute_network.${name}`);

test('is asked for only where the edge can be added', () =>
  expect(findingsWith('', service)).toMatchObject([
    { resources: [...LATE, 'module.network.google_project_service.api'], repairable: true },
  ]));

test('is otherwise asked for once, from the nearest module, for all that lack it', () =>
  expect(findingsWith(service, '')).toMatchObject([
    { resources: [...LATE, 'google_project_service.api'], repairable: true },
  ]));
