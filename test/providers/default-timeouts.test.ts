import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { minutesIn } from '../../lib/terraform/durations';
import { picksVersionIn } from '../../lib/hazards/versions';
import { azure } from '../../lib/providers/azure';
import { describeE2e, PROVIDER_VERSIONS, testbed } from '../support/e2e';
import { completed, readSchema, REQUIRES_AZURERM } from './provider-schema';

const UNKNOWN = '${terraform_data.unknown.output}';
const NANOSECONDS_A_MINUTE = 60e9;

const checks = azure.rules.flatMap((rule) => rule.checks);
const isAzurerm = (type: string) => type.startsWith('azurerm_');

/** `[type, minutes]`: the create timeout that a rule takes a member of a locked queue to have. */
const assumed = checks.flatMap((check) => {
  if (check.shape !== 'takes-turns' || !check.lock) return [];
  const { timeoutMinutes } = check.lock;
  return Object.keys(check.members)
    .filter(isAzurerm)
    .map((type) => [type, timeoutMinutes[type] ?? timeoutMinutes]);
});

const raised = checks.flatMap((check) =>
  check.shape === 'needs-timeout'
    ? Object.keys(check.resources)
        .filter(isAzurerm)
        .map((type) => ({ type, ...check }))
    : [],
);

/**
 * The schema has no defaults. A saved plan does: it is a zip file, whose entry `tfplan` holds the
 * timeouts of each change as JSON, ahead of the address.
 */
function timeoutsIn(plan: Buffer): Record<string, Record<string, number>> {
  const name = plan.indexOf('tfplan');
  const start = name + 'tfplan'.length + plan.readUInt16LE(name - 2);
  const changes = inflateRawSync(plan.subarray(start)).toString('latin1');
  const found = changes.matchAll(/(\{"create":[^}]*\})[^]*?(azurerm_\w+)\.it/g);
  const inMinutes = (_, value) =>
    typeof value === 'number' ? value / NANOSECONDS_A_MINUTE : value;
  return Object.fromEntries(
    Array.from(found, ([, json, type]) => [type, JSON.parse(json, inMinutes)]),
  );
}

describeE2e("the provider's default timeouts", () => {
  let defaults: ReturnType<typeof timeoutsIn>;

  beforeAll(async () => {
    const [schema, { workspace }] = [await readSchema(), await testbed()];
    const types = [...assumed.map(([type]) => type), ...raised.map(({ type }) => type)];
    const resources = types.map((type) => [type, { it: completed(schema, type, {}, UNKNOWN) }]);
    workspace.write({
      'main.tf.json': {
        ...REQUIRES_AZURERM,
        provider: { azurerm: { features: {} } },
        resource: {
          terraform_data: { unknown: { input: '${jsondecode(timestamp())}' } },
          ...Object.fromEntries(resources),
        },
      },
    });
    await workspace.planJson();
    defaults = timeoutsIn(readFileSync(join(workspace.dir, 'saved.plan')));
  });

  test('are those against which the locked queues are measured', () => {
    expect(assumed.map(([type]) => [type, defaults[type]?.create])).toEqual(assumed);
  });

  test.each(raised)(
    'of $type fall short only in the versions that its rule names',
    ({ type, timeouts, versions = {} }) => {
      const applies = picksVersionIn(PROVIDER_VERSIONS.azurerm, versions);
      for (const [operation, duration] of Object.entries(timeouts)) {
        const isShort = defaults[type][operation] < Number(minutesIn(duration));
        expect({ operation, isShort }).toEqual({ operation, isShort: applies });
      }
    },
  );
});
