import { minutesIn } from '../../lib/terraform/durations';
import { parseExpression } from '../../lib/terraform/expression';
import { referencesInTemplate, splitTemplate } from '../../lib/terraform/template';
import { readTerraformJson } from '../../lib/terraform/terraform-json';
import { configurationOf } from '../planner/stacks';

describe('a template', () => {
  test('splits into text, interpolations and directives', () => {
    expect(splitTemplate('a${x.y}b%{ if z }')).toMatchObject([
      { literal: 'a' },
      { expression: 'x.y', directive: false },
      { literal: 'b' },
      { expression: ' if z ', directive: true },
    ]);
  });

  test.each([
    ['an object', '{ a = { b = 1 } }'],
    ['a brace in a string', 'f("}")'],
    ['an escaped quote', String.raw`f("\"}")`],
    ['a nested template', 'f("${g("}")}")'],
    ['an escaped opener in a string', 'f("$${")'],
  ])('finds the end of an expression that holds %s', (_, expression) => {
    expect(splitTemplate(`\${${expression}}!`)).toMatchObject([{ expression }, { literal: '!' }]);
  });

  test.each([
    ['${job.a.id}', ['job.a']],
    ['${data.job.a.id}', ['data.job.a']],
    ['${job.my-name.id}', ['job.my-name']],
    ['${job.größe.id}', ['job.größe']],
    ['${var.on ? job.a[0].id : job.b["x"].id}', ['var.on', 'job.a', 'job.b']],
    ['${f("job.a ${job.b.id} job.c")}', ['job.b']],
    ['%{ for x in local.xs }-%{ endfor }', ['local.xs']],
    ['${module.m.job.a}', ['module.m']],
    ['job.a.id', []],
    ['$${job.a.id} %%{job.b}', []],
  ])('%s refers to %j', (text, addresses) => {
    expect(referencesInTemplate(text)).toEqual(addresses);
  });
});

describe('an expression', () => {
  test('keeps attributes and indexes in their order', () => {
    expect(parseExpression('a.b["k"].0')).toEqual({
      kind: 'access',
      target: { kind: 'name', name: 'a' },
      steps: ['b', { kind: 'template', text: 'k' }, { kind: 'constant', value: 0 }],
    });
  });

  test('may nest calls, lists and parentheses, with a trailing comma', () => {
    expect(parseExpression(' f( [true, null,], (2) ) ')).toMatchObject({
      name: 'f',
      parameters: [{ items: [{ value: true }, { value: null }] }, { value: 2 }],
    });
  });

  test.each([
    '',
    'a + b',
    'a ? b : c',
    'a[*].id',
    '[for x in y : x]',
    '{ a = 1 }',
    'f(a',
    'a.',
    '"a',
  ])('is not guessed at: %j', (source) => expect(parseExpression(source)).toBeUndefined());

  test('is given up on before its nesting exhausts the stack', () => {
    expect(parseExpression(`${'('.repeat(50_000)}a${')'.repeat(50_000)}`)).toBeUndefined();
  });
});

describe('Terraform JSON', () => {
  const dependenciesOf = (body) =>
    configurationOf({ 'job.a': body }).blocks.get('job.a').dependencies;

  test.each([
    ['a nested argument', { block: [{ list: ['${job.b.id}'] }] }],
    ['a map key', { tags: { '${job.b.id}': 'x' } }],
    ['depends_on', { depends_on: ['job.b'] }],
    ['depends_on with an instance', { depends_on: ['job.b["x"]'] }],
    ['replace_triggered_by', { lifecycle: { replace_triggered_by: ['job.b.id'] } }],
    ['a provisioner', { provisioner: [{ 'local-exec': { command: 'echo ${job.b.id}' } }] }],
  ])('has an edge through %s', (_, body) => {
    expect(dependenciesOf(body)).toEqual(['provider.job', 'job.b']);
  });

  test('has no edge through a comment or plain text', () => {
    expect(dependenciesOf({ '//': '${job.b.id}', note: 'job.b' })).toEqual(['provider.job']);
  });

  test('ties a resource to the alias that serves it', () => {
    expect(dependenciesOf({ provider: 'job.hub' })).toEqual(['provider.job.hub']);
  });

  test('may use a list at every level, and several files', () => {
    const { blocks, providerVersions } = readTerraformJson('main', [
      { resource: [{ job: [{ a: [{}] }, { '//': 'a comment', b: {} }] }] },
      { provider: { job: [{}, { alias: 'hub' }] }, locals: [{ x: 1 }] },
      { terraform: [{ required_providers: { job: { version: '1.0' }, old: '~> 2.0' } }] },
    ]);
    expect([...blocks.keys()].sort()).toEqual([
      'job.a',
      'job.b',
      'local.x',
      'provider.job',
      'provider.job.hub',
    ]);
    expect(providerVersions).toEqual({ job: '1.0', old: '~> 2.0' });
  });
});

describe('a duration', () => {
  test.each([
    ['90m', 90],
    ['1h30m', 90],
    ['1.5h', 90],
    ['.5h', 30],
    ['30s', 0.5],
    ['60000ms', 1],
  ])('%s is %d minutes', (text, minutes) => expect(minutesIn(text)).toBeCloseTo(minutes));

  test.each(['', '90', 'm', 'soon', '1d', '-5m', '1h 30m', ' 5m', '5min', '5M'])(
    '%j is none',
    (text) => expect(minutesIn(text)).toBeUndefined(),
  );
});
