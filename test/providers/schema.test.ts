import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ID_FORMATS } from '../../lib/providers/azure/id-formats';
import { Resource } from '../../lib/planner/resource';
import { builtInRules } from '../../lib/providers';
import { describeE2e, REPOSITORY } from '../support/e2e';
import { changed, documentOf } from './case';
import { cases } from './cases';
import { hasPath, readSchema } from './provider-schema';
import type { Schema, SchemaBlock } from './provider-schema';
import { inventoryOf, only, review } from './review';

/** What the installed 4.x lacks, and 3.x or 5.x has. */
const TYPES_OF_OTHER_VERSIONS = ['azurerm_kubernetes_automatic_cluster'];
const ARGUMENTS_OF_OTHER_VERSIONS = [
  'azurerm_cdn_frontdoor_rule actions.route_configuration_override.origin_group.cdn_frontdoor_origin_group_id',
  'azurerm_eventgrid_event_subscription eventhub_id',
  'azurerm_eventgrid_event_subscription service_bus_queue_id',
  'azurerm_eventgrid_event_subscription service_bus_topic_id',
  'azurerm_eventgrid_system_topic_event_subscription eventhub_id',
  'azurerm_eventgrid_system_topic_event_subscription service_bus_queue_id',
  'azurerm_eventgrid_system_topic_event_subscription service_bus_topic_id',
  'azurerm_kubernetes_cluster api_server_authorized_ip_ranges',
  'azurerm_monitor_private_link_scoped_service scope_resource_id',
  'azurerm_private_dns_zone_virtual_network_link private_dns_zone_id',
  'azurerm_storage_blob storage_container_id',
];

const PAUSES = ['time_sleep', 'null_resource', 'terraform_data'];

const isAzurerm = (type: string) => /^(data\.)?azurerm_/.test(type);

/** Every `[type, selector or condition]` of the checks. */
const entries = builtInRules
  .flatMap(({ checks }) => checks)
  .flatMap((check) =>
    ['members', 'dependents', 'prerequisites', 'later', 'earlier', 'resources', 'names'].flatMap(
      (key) => Object.entries(check[key] ?? {}),
    ),
  )
  .filter(([type]) => isAzurerm(type));

/** The string literals in the source of the Azure rules. */
function literals(except?: RegExp): string[] {
  const folder = join(REPOSITORY, 'lib/providers/azure/rules');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !except?.test(name))
    .flatMap(
      (name) =>
        readFileSync(join(folder, name), 'utf8').match(/(?<=')[\w.]+(?=')|\bazurerm_\w+(?=:)/g) ??
        [],
    );
}

/** A body that sets everything, so that a selector takes the branches that an empty one skips. */
function everything(block: SchemaBlock | undefined) {
  return Object.fromEntries([
    ...Object.keys(block?.attributes ?? {})
      .filter((name) => name !== 'id')
      .map((name) => [name, 'x']),
    ...Object.entries(block?.block_types ?? {}).map(([name, nested]) => [
      name,
      everything(nested.block),
    ]),
  ]);
}

/** Selectors are functions, so the arguments that they name show only when they run. */
function pathsRead(schema: Schema): Set<string> {
  const read = new Set<string>();
  for (const method of ['texts', 'has', 'attribute'] as const) {
    const original = Resource.prototype[method];
    jest.spyOn(Resource.prototype, method).mockImplementation(function (this: Resource, path) {
      const type = `${this.block.kind === 'data' ? 'data.' : ''}${this.block.type}`;
      // An azapi resource holds its parent's ID under that parent's type.
      if (isAzurerm(type) && !/^(azurerm_|lifecycle\.)/.test(path)) read.add(`${type} ${path}`);
      return original.call(this, path) as never;
    });
  }
  for (const { rule, stack, nearMisses } of cases) {
    for (const change of [{}, ...Object.values(nearMisses)])
      review(documentOf(changed(stack, change)), only(rule));
  }
  // With every type in one stack, a selector that looks beyond its resource reads the others too.
  const types = [...entries.map(([type]) => type), ...literals()].filter((type) =>
    schema.has(type),
  );
  for (const bodyOf of [() => ({}), everything]) {
    const section = (prefix: string) =>
      Object.fromEntries(
        types
          .filter((type) => schema.has(prefix + type) && !type.startsWith('data.'))
          .map((type) => [type, { it: bodyOf(schema.get(prefix + type)) }]),
      );
    const inventory = inventoryOf({ resource: section(''), data: section('data.') });
    for (const [type, selector] of entries) {
      if (typeof selector === 'function')
        inventory.resources(type).forEach((each) => selector(each));
    }
  }
  jest.restoreAllMocks();
  return read;
}

describeE2e("the provider's schema", () => {
  let schema: Schema;
  let read: Set<string>;
  beforeAll(async () => {
    schema = await readSchema();
    read = pathsRead(schema);
  });

  test('has every type that a rule or an ID format names', () => {
    const types = [
      ...entries.map(([type]) => type),
      ...literals().filter(isAzurerm),
      ...Object.keys(ID_FORMATS),
    ];
    const absent = types.filter((type) => !schema.has(type) && !schema.has(`data.${type}`));
    expect([...new Set(absent)]).toEqual(TYPES_OF_OTHER_VERSIONS);
  });

  test('has every argument that a rule reads, but for those of other versions', () => {
    const absent = [...read].filter((entry) => {
      const [type = '', path = ''] = entry.split(' ');
      return !TYPES_OF_OTHER_VERSIONS.includes(type) && !hasPath(schema.get(type), path);
    });
    expect(absent.sort()).toEqual(ARGUMENTS_OF_OTHER_VERSIONS);
  });

  test('and no argument in the source escapes that comparison', () => {
    const seen = [...read, ...entries.map(([type]) => type), ...PAUSES, 'storage_use_azuread'].join(
      ' ',
    );
    const argumentNames = literals(/^(management-locks|fallbacks)/).filter(
      (text) => /^[a-z]+_[a-z_.\d]+$/.test(text) && !/^(azurerm|azapi)_/.test(text),
    );
    expect([...new Set(argumentNames)].filter((name) => !seen.includes(name))).toEqual([]);
  });

  // That rule covers every type, so it looks for these in whichever resource it is given.
  test('has, in some resource, each argument by which a lock finds a parent', () => {
    const source = readFileSync(
      join(REPOSITORY, 'lib/providers/azure/rules/management-locks.ts'),
      'utf8',
    );
    const names = source.match(/\b[a-z_]+_(id|name)(?=[':])/g) ?? [];
    expect(names).toContain('server_name');
    expect(
      names.filter((name) => ![...schema.values()].some((block) => hasPath(block, name))),
    ).toEqual([]);
  });

  test('has all the arguments of each ID format, in the resource or in its data source', () => {
    const unusable = Object.entries(ID_FORMATS).flatMap(([type, formats]) =>
      [formats].flat().filter((format) => {
        const names = format.match(/(?<=\{)\w+/g)?.filter((name) => name !== 'subscription') ?? [];
        const blocks = [schema.get(type), schema.get(`data.${type}`)];
        return !blocks.some((block) => block && names.every((name) => hasPath(block, name)));
      }),
    );
    expect(unusable).toEqual([]);
  });

  test('has every timeout that a repair sets', () => {
    const absent = builtInRules
      .flatMap(({ checks }) => checks)
      .flatMap((check) =>
        check.shape === 'needs-timeout'
          ? Object.keys(check.resources)
              .filter(isAzurerm)
              .flatMap((type) =>
                Object.keys(check.timeouts)
                  .filter((operation) => !hasPath(schema.get(type), `timeouts.${operation}`))
                  .map((operation) => `${type} ${operation}`),
              )
          : [],
      );
    expect(absent).toEqual([]);
  });
});
