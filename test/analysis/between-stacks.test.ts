import type { Rule } from '../../lib/hazards/rule';
import { builtInRules } from '../../lib/providers';
import { proposeForStacks } from '../../lib/repair/between-stacks';
import { edgesOf, follows, inventoriesOf, jobs, turns } from './stacks';

const CLUSTER = '/subscriptions/*/resourceGroups/rg/providers/Microsoft.Kusto/clusters/c';

function planOfStacks(stacks, dependencies = {}, rules: readonly Rule[] = [turns()]) {
  return proposeForStacks(inventoriesOf(stacks), new Map(Object.entries(dependencies)), rules);
}

describe('stacks that write to one parent', () => {
  const stacks = { west: jobs('a'), east: jobs('b'), north: jobs('c', { parent: 'q' }) };

  test('are chained in sorted order, apart from the others', () => {
    const result = planOfStacks(stacks);
    expect(edgesOf(result)).toEqual(['west -> east']);
    expect(result.findings).toMatchObject([
      { stacks: ['east', 'west'], resources: ['job.a', 'job.b'], repairable: true },
    ]);
  });

  test('are reported without one that all the others follow', () => {
    const all = { ...stacks, base: jobs('z') };
    expect(planOfStacks(all, { east: ['base'], west: ['base'] }).findings).toMatchObject([
      { stacks: ['east', 'west'], resources: ['job.a', 'job.b'] },
    ]);
  });

  test.each([
    [{}, []],
    [{ name: 'other' }, ['prod -> dev']],
    [{ database_id: `${CLUSTER}/databases/other` }, ['prod -> dev']],
    [{ count: '${var.primary ? 1 : 0}' }, []],
  ])('cannot both declare one member: with %j in one, the waits are %j', (difference, waits) => {
    const script = { name: 'tables', database_id: `${CLUSTER}/databases/logs` };
    const stackWith = (body: object) => ({
      'variable.primary': {},
      'azurerm_kusto_script.s': body,
    });
    const both = { dev: stackWith(script), prod: stackWith({ ...script, ...difference }) };
    expect(edgesOf(planOfStacks(both, {}, builtInRules))).toEqual(waits);
  });

  test('may both declare one that only the primary creates, beside members of their own', () => {
    const database_id = `${CLUSTER}/databases/logs`;
    const stackWith = (name: string) => ({
      'variable.primary': {},
      'azurerm_kusto_script.shared': {
        name: 'tables',
        database_id,
        count: '${var.primary ? 1 : 0}',
      },
      'azurerm_kusto_script.own': { name, database_id },
    });
    const both = { east: stackWith('east'), west: stackWith('west') };
    expect(edgesOf(planOfStacks(both, {}, builtInRules))).toEqual(['west -> east']);
  });

  test('keep an order that they have, even through a third', () => {
    const result = planOfStacks(stacks, { east: ['north'], north: ['west'] });
    expect(result).toMatchObject({ findings: [], waits: [] });
  });

  test('are recognized through a cross-stack reference', () => {
    const input = 'data.terraform_remote_state.cross-stack-reference-input-base';
    const reader = { [input]: {}, ...jobs('a', { parent: `\${${input}.outputs.cluster}` }) };
    const base = { 'cluster.c': {}, 'output.cluster': { value: '${cluster.c.id}' } };
    const result = planOfStacks(
      { base, one: reader, two: reader },
      { one: ['base'], two: ['base'] },
    );
    expect(edgesOf(result)).toEqual(['two -> one']);

    const owner = { ...base, ...jobs('b', { parent: '${cluster.c.id}' }) };
    expect(edgesOf(planOfStacks({ base: owner, one: reader }))).toEqual(['one -> base']);
  });

  test('are not assumed from resources that merely share an address', () => {
    const own = { 'cluster.c': {}, ...jobs('a', { parent: '${cluster.c.id}' }) };
    expect(planOfStacks({ one: own, two: own })).toMatchObject({ findings: [], waits: [] });
  });

  test("are not protected by the provider's lock", () => {
    const rules = [turns({ lock: { minutesEach: 1, timeoutMinutes: 60 } })];
    expect(edgesOf(planOfStacks(stacks, {}, rules))).toEqual(['west -> east']);
  });
});

describe('a stack that must follow another', () => {
  const stacks = { apps: { 'report.r': { parent: 'p' } }, pools: jobs('a') };

  test('waits for it', () => {
    const result = planOfStacks(stacks, {}, [follows()]);
    expect(edgesOf(result)).toEqual(['apps -> pools']);
    expect(result.findings).toMatchObject([
      { stacks: ['apps', 'pools'], resources: ['report.r', 'job.a'], repairable: true },
    ]);
  });

  test('is reported when that would close a cycle', () => {
    const { waits, findings } = planOfStacks(stacks, { pools: ['apps'] }, [follows()]);
    expect(waits).toEqual([]);
    expect(findings).toMatchObject([{ severity: 'error', repairable: false }]);
    expect(findings[0].message).toContain('apps -> pools -> apps');
  });
});
