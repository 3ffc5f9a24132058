import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connectionTo } from '../../../lib/gate/locks/stores/postgres-tls';
import { file } from '../../cli/harness';

function settingsOf(query, env = {}) {
  const given = new URL(`postgres://runner@db.example/locks?${query}`);
  const { url, plainUrl } = connectionTo(given, { HOME: '/nowhere', ...env });
  const { sslmode, sslrootcert } = Object.fromEntries(new URL(url).searchParams);
  return [sslmode, sslrootcert, plainUrl !== undefined];
}

test.each([
  ['', {}, ['prefer', undefined, true]],
  ['sslmode=allow', {}, ['prefer', undefined, true]],
  ['sslmode=require', { PGSSLROOTCERT: 'ca.crt' }, ['require', 'ca.crt', false]],
  [
    'sslrootcert=own.crt',
    { PGSSLMODE: 'verify-ca', PGSSLROOTCERT: 'ca.crt' },
    ['verify-ca', 'own.crt', false],
  ],
  ['sslrootcert=system', {}, ['verify-full', undefined, false]],
  ['sslmode=disable', { PGSSLROOTCERT: 'ca.crt' }, ['disable', undefined, false]],
])('"%s" with %j has the mode, the authority and the fallback of psql', (query, env, expected) => {
  expect(settingsOf(query, env)).toEqual(expected);
});

test('the root certificate in the home folder counts', () => {
  const HOME = dirname(file('', 'empty'));
  const path = join(HOME, '.postgresql/root.crt');
  mkdirSync(dirname(path));
  writeFileSync(path, '');
  expect(settingsOf('sslmode=require', { HOME })).toEqual(['require', path, false]);
});

test.each([
  ['sslmode=requier', 'must be one of'],
  ['sslmode=verify-ca', 'needs sslrootcert'],
  ['sslmode=require&sslrootcert=system', 'needs sslmode=verify-full'],
])('"%s" is refused', (query, message) => {
  expect(() => settingsOf(query)).toThrow(message);
});
