// `check` on source whose loops, parents and providers turn on what is not known.
import { check, endpoint, endpoints, file, folder, safeOrder } from '../cli/harness';
import { endpointHcl, hcl } from '../cli/hcl';

const CLUSTER = '"telemetry"';
const AROUND = `variable "p" {}
variable "q" {}
data "a_b" "c" {}
data "tfe_outputs" "hub" {}
resource "azurerm_kusto_cluster" "own" {
  name                = "own"
  resource_group_name = "analytics"
}
resource "azurerm_kusto_cluster" "maybe" {
  count               = var.p ? 1 : 0
  name                = "maybe"
  resource_group_name = "analytics"
}
`;
const OWN = 'azurerm_kusto_cluster.own.name';
const MAYBE = 'azurerm_kusto_cluster.maybe[0].name';

/** Each endpoint is a cluster, or a cluster and further lines. */
const source = (...endpoints) =>
  hcl(AROUND, ...endpoints.map((each, at) => endpointHcl(`e${at}`, ...[each].flat())));

function verdictOn(main, more = {}) {
  const { findings, undecided } = check(folder({ 'main.tf': main, ...more }));
  if (findings.length > 0) return 'hazard';
  return undecided.length > 0 ? 'undecided' : 'clean';
}

describe('two conditions', () => {
  const on = (...tests) =>
    verdictOn(source(...tests.map((test) => [CLUSTER, `count = ${test} ? 1 : 0`])));

  test.each([
    ['var.p || var.q', '!(var.p || var.q)'],
    ['var.p && var.q', '!var.p || !var.q'],
    ['anytrue([var.p, var.q])', 'alltrue([!var.p, !var.q])'],
    ['length(var.p) > 0', 'length(var.p) == 0'],
    ['length(var.p) >= 1', 'length(var.p) < 1'],
    ['var.p > var.q', 'var.q >= var.p'],
    ['contains(["a", "b"], var.p)', 'var.p == "c"'],
    [`can(${MAYBE})`, '!var.p'],
  ])('%s and %s exclude each other, and each meets itself', (one, other) => {
    expect([on(one, other), on(one, one), on(other, other)]).toEqual(['clean', 'hazard', 'hazard']);
  });

  test('meet among fifty that exclude each other', () => {
    const tests = Array.from({ length: 50 }, (_, at) => `var.p == "${at}"`);
    expect([on(...tests), on(...tests, tests[49])]).toEqual(['clean', 'hazard']);
  });

  test.each([
    ['var.p || var.q', '!var.p'],
    ['var.p > 0', 'var.p != 1'],
    ['contains(["a", "b"], var.p)', 'var.p == "b"'],
    [`!can(${MAYBE})`, 'true'],
    ['!can(regex("^p", data.a_b.c.name))', 'true'],
  ])('%s and %s can hold together', (one, other) => expect(on(one, other)).toBe('hazard'));
});

test.each([
  ['count = min(length(var.p), 1)', 'clean'],
  ['count = signum(length(var.p))', 'clean'],
  ['count = min(length(var.p), 2)', 'hazard'],
  ['for_each = toset(flatten([data.a_b.c.name]))', 'clean'],
  ['for_each = toset(flatten([data.a_b.c.names]))', 'hazard'],
  ['for_each = toset(flatten([[for each in data.a_b.c.zone : each]]))', 'hazard'],
])('%s on one parent is %s', (loop, expected) => {
  expect(verdictOn(source([CLUSTER, loop]))).toBe(expected);
});

test.each([
  [`try(${MAYBE}, ${CLUSTER})`, CLUSTER],
  [`try("\${${MAYBE}}-x", ${CLUSTER})`, CLUSTER],
  [`coalesce(var.q, ${OWN})`, OWN],
  [`try(var.q.name, ${OWN})`, OWN],
  [`lookup(var.q, "name", ${OWN})`, OWN],
  ['var.q', OWN],
  ['data.tfe_outputs.hub.values.name', CLUSTER],
  [['each.key', 'for_each = var.q'], CLUSTER],
  [['each.value', `for_each = var.p ? { a = "x" } : { a = ${CLUSTER} }`], CLUSTER],
])('%s beside %s is undecided, and a hazard beside itself', (one, other) => {
  expect([verdictOn(source(one, other)), verdictOn(source(one, one))]).toEqual([
    'undecided',
    'hazard',
  ]);
});

describe('OpenTofu', () => {
  const enabled = (test) => `lifecycle { enabled = ${test} }`;
  const call = (...lines) => `module "m" {\n source = "./m"\n ${lines.join('\n')}\n}\n`;
  const MODULE = { 'm/main.tf': endpointHcl('a') };

  test.each([
    ['false', 'clean'],
    ['!var.p', 'clean'],
    ['var.p', 'hazard'],
    ['true', 'hazard'],
  ])('enabled = %s beside enabled = var.p is %s', (test, expected) => {
    const first = [CLUSTER, enabled('var.p')];
    expect(verdictOn(source(first, [CLUSTER, enabled(test)]))).toBe(expected);
    expect(verdictOn(hcl(source(first), call(enabled(test))), MODULE)).toBe(expected);
  });

  test.each([
    ['2', 'clean'],
    ['1', 'hazard'],
  ])('a repeated provider for the subscriptions 1 and %s is %s', (other, expected) => {
    const provider = `provider "azurerm" {
  alias           = "by"
  for_each        = { x = "1", y = "${other}" }
  subscription_id = each.value
}
`;
    const loop = 'for_each = toset(["x", "y"])';
    const own = source([CLUSTER, loop, 'provider = azurerm.by[each.key]']);
    const passed = call(loop, 'providers = { azurerm = azurerm.by[each.key] }');
    expect(verdictOn(provider + own)).toBe(expected);
    expect(verdictOn(provider + passed, MODULE)).toBe(expected);
  });
});

describe('a secret', () => {
  const printed = (isSecret, ...endpoint) => {
    const mark = isSecret ? 'sensitive' : 'tostring';
    const path = folder({
      'main.tf': hcl(
        `variable "s" {\n sensitive = ${isSecret}\n default = "hunter-2"\n}\n`,
        `variable "m" {\n sensitive = ${isSecret}\n default = { hunter5 = "v" }\n}\n`,
        `variable "n" {\n sensitive = ${isSecret}\n default = 48879\n}\n`,
        `variable "path" {\n sensitive = ${isSecret}\n default = "hunter/6"\n}\n`,
        `variable "on" {\n sensitive = ${isSecret}\n default = true\n}\n`,
        `locals {\n long = length(var.s) > 3\n mixed = { s = var.s, on = true }\n}\n`,
        `locals {\n partly = ${mark}("hunter7-\${var.p}")\n by = { hunter-2 = "hunter8" }\n}\n`,
        `resource "a_b" "many" {\n for_each = var.q\n}\n`,
        `locals {\n nested = { a = ${mark}("hunter3") }\n}\nmodule "m" {\n source = "./m"\n}\n`,
        source(endpoint, endpoint),
      ),
      'm/main.tf': `output "o" {\n sensitive = ${isSecret}\n value = "hunter4"\n}\n`,
    });
    return safeOrder('check', path, '--format', 'json').stdout;
  };

  test.each([
    ['hunter2', 'replace(var.s, "-", "")'],
    ['khunter', '"k${substr(var.s, 0, 6)}"'],
    ['retnuh', 'strrev("k${var.s}")'],
    ['hunter3', 'local.nested.a'],
    ['hunter4', 'module.m.o'],
    ['hunter5', 'keys(var.m)[0]'],
    ['hunter5', 'keys(merge(var.m, {}))[0]'],
    ['hunter5', '[for name, _ in var.m : name][0]'],
    ['hunter5', CLUSTER, 'for_each = var.m'],
    ['hunter5', 'templatestring("%%{ for k, v in m }$${k}%%{ endfor }", { m = var.m })'],
    ['beef', 'format("%x", var.n)'],
    ['hunter∕6', 'a_b.many[var.path].name'],
    ['hunter7', 'local.partly'],
    ['hunter8', 'local.by[var.s]'],
    ['chosen', 'var.s == "other" ? "spurned" : "chosen"'],
    ['chosen', 'var.on ? "chosen" : "spurned"'],
    ['chosen', '"%{ if !var.on }spurned%{ else }chosen%{ endif }"'],
    ['chosen', '(local.long ? { a = "chosen" } : {}).a'],
    ['chosen', 'local.mixed.s != "" ? "chosen" : "spurned"'],
    ['hunter-2', CLUSTER, 'for_each = toset([nonsensitive(var.s)])'],
  ])('%s from %s is printed only while it is none', (text, ...endpoint) => {
    expect(printed(false, ...endpoint)).toContain(text);
    expect(printed(true, ...endpoint)).not.toContain(text);
  });

  test.each(['nonsensitive(toset(keys(var.m)))', 'nonsensitive(var.m)'])(
    'is no key that %s has made public',
    (keys) => expect(printed(true, CLUSTER, `for_each = ${keys}`)).toContain('hunter5'),
  );

  test.each(['nonsensitive(var.s != "")', 'local.mixed.on'])(
    'is not what the public condition %s chooses',
    (condition) => expect(printed(true, `${condition} ? "chosen" : "spurned"`)).toContain('chosen'),
  );

  test('is no attribute of a sensitive object that is only looked up', () =>
    expect(printed(true, '"hunter5-${length(var.m.hunter5)}"')).toContain('hunter5-1'));

  test('that a missing quote has cut from its --var is not repeated', () => {
    const { code, stderr } = safeOrder('check', '.', '--var', 's=my', 'hunter2');
    expect([code, stderr]).toEqual([2, expect.not.stringContaining('hunter2')]);
  });
});

test('in JSON, the default of a variable still names the parent behind a fallback', () => {
  const both = endpoints({ a: endpoint('a'), b: endpoint('b', '${coalesce(var.name, "x")}') });
  expect(check(file({ ...both, variable: { name: { default: 'telemetry' } } })).code).toBe(1);
});
