// Races on real servers, each written as a person would write it.
import { catalogue } from '../../../lib/providers';
import type { Server } from './servers';

/** A user's rule takes the place of the built-in one with its ID, and these match nothing. */
export const NO_BUILT_IN_RULES = catalogue.rules.map(({ id }) => ({
  id,
  retryOn: ['no such text'],
}));

export const MEMBERS = 8;

export interface Race {
  readonly title: string;
  readonly on: 'consul' | 'vault' | 'postgresql';
  /** What the plain engine prints. */
  readonly error: RegExp;
  /** Every name starts with `prefix`, so that runs can share a server. */
  hcl(prefix: string): string;
  /** How many of the members the server has. */
  stored(server: Server, prefix: string): Promise<number>;
  /** What the gate should suggest. */
  readonly rule: object;
}

const members = (type: string, body: string) => `
resource "${type}" "each" {
  count = ${MEMBERS}
  ${body}
}`;
const nameOf = (prefix: string) => `"${prefix}\${count.index}"`;
const namesOf = (prefix: string) => Array.from({ length: MEMBERS }, (_, index) => prefix + index);
const policies = (prefix: string) =>
  members('consul_acl_policy', `name = ${nameOf(prefix)}\nrules = ""`);
const mustFollow = (dependents: object, prerequisites: object) => ({
  mustFollow: { dependents, prerequisites },
});

async function found(server: Server, paths: string[]): Promise<number> {
  const answers = await Promise.all(paths.map((path) => server.api(path).catch(() => undefined)));
  return answers.filter(Boolean).length;
}

async function attached(server: Server, prefix: string): Promise<number> {
  const tokens: { Policies?: { Name: string }[] }[] = await server.api('acl/tokens');
  return tokens
    .flatMap(({ Policies = [] }) => Policies)
    .filter(({ Name }) => Name.startsWith(prefix)).length;
}

export const TOKEN_ATTACHMENTS: Race = {
  title: 'policies that are attached to one token',
  on: 'consul',
  error: /inconsistent result/,
  hcl: (prefix) => `
resource "consul_acl_token" "one" {
  lifecycle { ignore_changes = [policies] }
}
${policies(prefix)}
${members('consul_acl_token_policy_attachment', 'token_id = consul_acl_token.one.id\npolicy = consul_acl_policy.each[count.index].name')}`,
  stored: attached,
  rule: { takesTurns: { consul_acl_token_policy_attachment: ['token_id'] } },
};

export const RACES: readonly Race[] = [
  TOKEN_ATTACHMENTS,
  {
    title: 'tokens, whose IDs the server makes, that name their policies as text',
    on: 'consul',
    error: /No such ACL policy/,
    hcl: (prefix) =>
      policies(prefix) + members('consul_acl_token', `policies = [${nameOf(prefix)}]`),
    stored: attached,
    rule: mustFollow({ consul_acl_token: ['policies'] }, { consul_acl_policy: ['name'] }),
  },
  {
    title: 'services that name their nodes as text',
    on: 'consul',
    error: /does not exist/,
    hcl: (prefix) =>
      members('consul_node', `name = ${nameOf(prefix)}\naddress = "127.0.0.1"`) +
      members('consul_service', `name = "${prefix}web"\nnode = ${nameOf(prefix)}`),
    stored: async (server, prefix) => (await server.api(`catalog/service/${prefix}web`)).length,
    rule: mustFollow({ consul_service: ['node'] }, { consul_node: ['name'] }),
  },
  {
    title: 'roles that name their auth backends as text',
    on: 'vault',
    error: /no handler for route/,
    hcl: (prefix) =>
      members('vault_auth_backend', `type = "approle"\npath = ${nameOf(prefix)}`) +
      members('vault_approle_auth_backend_role', `backend = ${nameOf(prefix)}\nrole_name = "app"`),
    stored: (server, prefix) =>
      found(
        server,
        namesOf(prefix).map((name) => `auth/${name}/role/app`),
      ),
    rule: mustFollow(
      { vault_approle_auth_backend_role: ['backend'] },
      { vault_auth_backend: ['path'] },
    ),
  },
  {
    title: 'grants on the tables of one schema',
    on: 'postgresql',
    error: /tuple concurrently updated/,
    hcl: (prefix) =>
      members('postgresql_role', `name = ${nameOf(prefix)}`) +
      members(
        'postgresql_grant',
        'role = postgresql_role.each[count.index].name\ndatabase = "postgres"\nschema = "app"\nobject_type = "table"\nprivileges = ["SELECT"]',
      ),
    stored: (server, prefix) =>
      server.api(
        `select count(*) from information_schema.table_privileges where table_name = 'table1' and grantee ~ '^${prefix}'`,
      ),
    rule: { takesTurns: { postgresql_grant: ['database', 'schema'] } },
  },
  {
    title: 'schemas that name their databases as text',
    on: 'postgresql',
    error: /does not exist/,
    hcl: (prefix) =>
      members('postgresql_database', `name = ${nameOf(prefix)}`) +
      members('postgresql_schema', `database = ${nameOf(prefix)}\nname = "app"`),
    async stored(server, prefix) {
      const count = (name: string) =>
        server.api(`\\c ${name}\nselect count(*) from pg_namespace where nspname = 'app'`);
      return (await Promise.all(namesOf(prefix).map(count))).filter(Boolean).length;
    },
    rule: mustFollow({ postgresql_schema: ['database'] }, { postgresql_database: ['name'] }),
  },
];
