import { after } from '../case';
import type { Case } from '../case';
import { aws } from './aws';
import { general } from './general';
import { github } from './github';
import { google } from './google';
import { smallProviders } from './small-providers';

const azuread: Case[] = [
  {
    rule: 'azuread-group-policy-and-schedules',
    title: 'a schedule beside the policy',
    stack: {
      'azuread_group.admins': {},
      'azuread_group_role_management_policy.policy': { group_id: '@admins.object_id' },
      'azuread_privileged_access_group_assignment_schedule.schedule': {
        group_id: '@admins.object_id',
      },
    },
    repair: ['schedule -> policy'],
    nearMisses: {
      'the other order': { policy: after('schedule') },
      'another group': { policy: { group_id: 'other' } },
    },
  },
];

const grants = (body: object) => ({
  'postgresql_grant.reader': { database: 'shop', role: 'reader', ...body },
  'postgresql_grant.writer': { database: 'shop', role: 'writer', ...body },
});

const postgresql: Case[] = [
  {
    rule: 'postgresql-grants',
    title: 'two roles on all tables of a schema',
    stack: grants({ schema: 'public', object_type: 'table' }),
    repair: ['writer -> reader'],
    nearMisses: {
      'one role, which has a lock': { writer: { role: 'reader' } },
      'another schema': { writer: { schema: 'Public' } },
      'another database': { writer: { database: 'blog' } },
      'the schema itself': { writer: { object_type: 'schema' } },
      'different tables': { reader: { objects: ['orders'] }, writer: { objects: ['carts'] } },
    },
  },
  {
    rule: 'postgresql-grants',
    title: 'two roles on one table',
    stack: grants({ schema: 'public', object_type: 'table', objects: ['orders'] }),
    repair: ['writer -> reader'],
    nearMisses: { 'another table': { writer: { objects: ['carts'] } } },
  },
  {
    rule: 'postgresql-grants',
    title: 'two roles on a database, through two provider configurations',
    stack: {
      ...grants({ object_type: 'database' }),
      'postgresql_grant.writer': {
        database: 'shop',
        role: 'writer',
        object_type: 'database',
        provider: 'postgresql.other',
      },
    },
    repair: ['writer -> reader'],
    nearMisses: { 'one configuration, which has a lock': { writer: { provider: null } } },
  },
];

export const otherProviders = [
  ...aws,
  ...azuread,
  ...github,
  ...google,
  ...postgresql,
  ...smallProviders,
  ...general,
].map((each): Case => ({ ...each, needs: 'another provider' }));
