import { ownerOf } from '../../../lib/gate/locks/owner';
import { storeUrlOf } from '../../../lib/gate/locks/store-url';

const BLOB = 'https://team.blob.core.windows.net/locks';
const fromVariable = (url) => storeUrlOf({ SAFE_ORDER_LOCKS: url });
const fromFile = (url) => storeUrlOf({}, url);

test('the variable wins over the file, unless it is empty', () => {
  expect(storeUrlOf({ SAFE_ORDER_LOCKS: 'postgres://db/x\n' }, BLOB).kind).toBe('postgres');
  expect(storeUrlOf({ SAFE_ORDER_LOCKS: '' }, `${BLOB}/`).url.href).toBe(BLOB);
  expect(storeUrlOf({})).toBeUndefined();
});

test.each([
  [`${BLOB}?sv=1&sig=hunter2`, BLOB],
  ['postgresql://me:hunter2@db:6432/locks?sslmode=require', 'postgresql://db:6432/locks'],
  ['postgres://db/locks?password=hunter2', 'postgres://db/locks'],
])('%s is fine in the variable, and refused in the file', (url, name) => {
  expect(fromVariable(url).name).toBe(name);
  expect(() => fromFile(url)).toThrow(/^(?!.*hunter2).*holds a secret/);
});

test.each([
  ['hunter2', 'is not a URL'],
  ['postgres://me:hunter2/x@db/locks', 'is not a URL'],
  ['postgres://me:12/hunter2@db/locks', '%2F'],
  ['redis://:hunter2@cache', 'names no store'],
  ['https://team.blob.core.windows.net?sig=hunter2', "container's name"],
  [`${BLOB}/folder?sig=hunter2`, "container's name"],
  ['http://team.blob.core.windows.net/locks', 'https://'],
])('%s is refused, and not quoted', (url, cause) => {
  expect(() => fromVariable(url)).toThrow(cause);
  expect(() => fromVariable(url)).toThrow(/^SAFE_ORDER_LOCKS(?!.*hunter2)/);
});

test('only the variable can send an Azure token to another host', () => {
  const url = 'https://team.blob.stack.example/locks';
  expect(fromVariable(url).kind).toBe('azure-blob');
  expect(() => fromFile(url)).toThrow('not Azure Blob Storage');
});

test.each([
  [
    { GITHUB_SERVER_URL: 'https://git.example', GITHUB_REPOSITORY: 'a/b', GITHUB_RUN_ID: '7' },
    'https://git.example/a/b/actions/runs/7',
  ],
  [
    {
      SYSTEM_COLLECTIONURI: 'https://ado.example/a/',
      SYSTEM_TEAMPROJECTID: 'b',
      BUILD_BUILDID: '7',
    },
    'https://ado.example/a/b/_build/results?buildId=7',
  ],
  [{ BUILD_URL: 'https://me:hunter2@ci.example/job/7/' }, 'https://ci.example/job/7/'],
])('an apply names its Terragrunt unit and its job', (env, job) => {
  expect(ownerOf('/live/prod/.terragrunt-cache/a/b/aks', env)).toMatchObject({
    folder: '/live/prod',
    job,
  });
});
