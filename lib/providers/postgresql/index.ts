import type { Provider } from '../../hazards/provider';
import type { Resource } from '../../hazards/resource';
import { type Rule, takesTurns } from '../../hazards/rule';
import { groupBy } from '../../terraform/collections';
import { isSymbolic } from '../../terraform/symbols';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';
import { reportsIn } from '../shared/reports';
import { is, onlyIf } from '../shared/selectors';
import { quickLock } from '../shared/shapes';

const isOnDatabase = is('object_type', 'database');
const schemaOf = (grant: Resource) =>
  grant.texts('database').map((database) => `${database}.${grant.text('schema') ?? ''}`);

/** The provider locks the role, so it takes two roles on one object. No `objects` means all of them. */
function someMeetOnAnObject(grants: readonly Resource[]): boolean {
  if (grants.some(({ instance }) => instance.repetition)) return true;
  const hasTwoRoles = (some: readonly Resource[]) =>
    new Set(some.map((grant) => grant.text('role'))).size > 1;

  return [...groupBy(grants, (grant) => grant.text('object_type')).values()].some((alike) => {
    const isOnAll = (grant: Resource) =>
      !grant.has('objects') || grant.texts('objects').some(isSymbolic);
    if (alike.some(isOnAll)) return hasTwoRoles(alike);
    const uses = alike.flatMap((grant) => grant.texts('objects').map((name) => ({ name, grant })));
    return [...groupBy(uses, ({ name }) => name).values()].some((same) =>
      hasTwoRoles(same.map(({ grant }) => grant)),
    );
  });
}

const grants: Rule = {
  id: 'postgresql-grants',
  severity: 'error',
  cause:
    'The privileges of a schema or a table are one row, which grants to different roles rewrite at the same time. The provider locks only the role, and does not retry.',
  error: 'tuple concurrently updated',
  retryOn: ['tuple concurrently updated'],
  remedy: inTurns('the grants of one schema'),
  reports: [
    ...reportsIn('cyrilgdn/terraform-provider-postgresql', 178, 223, 425, 169),
    'pulumi/pulumi-postgresql#126',
  ],
  checks: [
    takesTurns({
      members: { postgresql_grant: onlyIf((grant) => !isOnDatabase(grant), schemaOf) },
      when: someMeetOnAnObject,
    }),
    takesTurns({
      members: { postgresql_grant: onlyIf(isOnDatabase, (grant) => grant.text('database')) },
      lock: quickLock,
    }),
  ],
};

/** Names mind their letter case, and are unique within one server. */
export const postgresql: Provider = {
  names: ['postgresql'],
  ...uniqueWithin('host', 'port'),
  computed: (type, attribute, from) =>
    type === 'postgresql_database' && attribute === 'id' ? from.argument('name') : undefined,
  rules: [grants],
};
