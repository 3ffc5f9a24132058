import { minutesIn } from '../../lib/terraform/durations';
import { parseExpression } from '../../lib/terraform/syntax/expressions';
import { referencesIn } from '../../lib/terraform/syntax/references';
import { parseTemplate } from '../../lib/terraform/syntax/templates';
import { inventoryOf } from '../analysis/stacks';
import { estateOfJson } from '../support/estates';

describe('a template', () => {
  test.each([
    ['an object', '{ a = { b = 1 } }'],
    ['a brace in a string', 'f("}")'],
    ['an escaped quote', String.raw`f("\"}")`],
    ['a nested template', 'f("${g("}")}")'],
    ['an escaped opener in a string', 'f("$${")'],
  ])('finds the end of an expression that holds %s', (_, text) => {
    expect(parseTemplate(`\${${text}}!`)).toMatchObject({ parts: [{ text }, { value: '!' }] });
  });

  test.each([
    ['${job.a.id}', ['job.a.id']],
    ['${job.my-name.id}', ['job.my-name.id']],
    ['${job.größe.id}', ['job.größe.id']],
    ['${var.on ? job.a[0].id : job.b[var.k].id}', ['var.on', 'job.a.0.id', 'job.b', 'var.k']],
    ['${f("job.a ${job.b.id} job.c")}', ['job.b.id']],
    ['%{ for job in local.xs }${job.a}%{ endfor }', ['local.xs']],
    ['${1 /* job.a.id */}', []],
    ['job.a.id', []],
    ['$${job.a.id} %%{job.b}', []],
  ])('%s refers to %j', (text, references) => {
    expect(referencesIn(parseTemplate(text)).map((steps) => steps.join('.'))).toEqual(references);
  });
});

test('an expression is refused before its nesting exhausts the stack', () => {
  expect(() => parseExpression(`${'('.repeat(50_000)}a${')'.repeat(50_000)}`)).toThrow(
    'limit of 256',
  );
});

describe('Terraform JSON', () => {
  const dependenciesOf = (body) =>
    inventoryOf({ 'job.a': body }).estate.blocks.get('job.a').dependencies;

  test.each([
    ['a nested argument', { block: [{ list: ['${job.b.id}'] }] }],
    ['a map key', { tags: { '${job.b.id}': 'x' } }],
    ['depends_on', { depends_on: ['job.b'] }],
    ['depends_on with an instance', { depends_on: ['job.b["x"]'] }],
    ['replace_triggered_by', { lifecycle: { replace_triggered_by: ['job.b.id'] } }],
    ['a provisioner', { provisioner: [{ 'local-exec': { command: 'echo ${job.b.id}' } }] }],
  ])('has an edge through %s', (_, body) => {
    expect(dependenciesOf(body)).toEqual(['job.b', 'provider.job']);
  });

  test('has no edge through a comment or plain text', () => {
    expect(dependenciesOf({ '//': '${job.b.id}', note: 'job.b' })).toEqual(['provider.job']);
  });

  test('ties a resource to the alias that serves it', () => {
    expect(dependenciesOf({ provider: 'job.hub' })).toEqual(['provider.job.hub']);
  });

  test('may use a list at every level, and several files', () => {
    const { blocks, providerVersions } = estateOfJson([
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
