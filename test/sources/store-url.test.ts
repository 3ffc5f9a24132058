import { parseSettings } from '../../lib/sources/settings';
import { storeUrlOf } from '../../lib/sources/store-url';
import { SourceFile } from '../../lib/terraform/syntax/source-file';

const BLOB = 'https://team.blob.core.windows.net/locks';
const fromVariable = (url) => storeUrlOf({ SAFE_ORDER_LOCKS: url });
const fromFile = (locks) =>
  parseSettings(new SourceFile('safe-order.json', JSON.stringify({ locks })));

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
  expect(() => fromFile(url)).toThrow(/^safe-order.json:1:(?!.*hunter2).*holds a secret/);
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
