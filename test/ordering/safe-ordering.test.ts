import { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { Aspects, TerraformIterator, TerraformLocal, type TerraformStack, Testing } from 'cdktf';
import { KustoManagedEndpointSet, SafeOrdering, takesTurns } from 'cdktf-safe-order';
import { Construct } from 'constructs';
import { kustoClusterWrites } from '../../lib/providers/azure/rules/kusto';
import { safeOrder } from '../cli/harness';
import { aksClusterId, declareKustoCluster, storageAccountId } from '../support';
import { annotationsIn, newApp, newStack, step, synthesize, variable } from '../support/stacks';

const rule = kustoClusterWrites.id;

const endpoint = (scope: Construct, name: string, more = {}) =>
  new KustoClusterManagedPrivateEndpoint(scope, name, {
    name,
    clusterName: 'east',
    resourceGroupName: 'rg',
    privateLinkResourceId: storageAccountId(name),
    groupId: 'blob',
    ...more,
  });

function review(stack: TerraformStack, props = {}) {
  const ordering = new SafeOrdering(props);
  Aspects.of(stack).add(ordering);
  return { ...synthesize(stack), findings: ordering.findings };
}

function colliding() {
  const { stack } = newStack();
  return { stack, members: [endpoint(stack, 'a'), endpoint(stack, 'b')] };
}

test('by default it reports with construct paths, and changes nothing', () => {
  const { stack } = colliding();
  const { text, findings } = review(stack);
  expect(findings).toMatchObject([{ rule, paths: ['test/a', 'test/b'], repaired: false }]);
  expect(annotationsIn(stack, 'warn')).toEqual([expect.stringContaining('At test/a and test/b.')]);
  expect(text).toBe(synthesize(colliding().stack).text);
});

test('fix repairs, keeps every address, and gives the same bytes twice', () => {
  const { stack, members } = colliding();
  const output = review(stack, { fix: true, failOn: 'info' });
  expect(output.takeTurns(members)).toBe(true);
  expect(output.addresses).toEqual([...synthesize(colliding().stack).addresses, ...output.anchors]);
  expect(annotationsIn(stack, 'warn')).toEqual([]);
  expect(synthesize(stack).text).toBe(output.text);
});

test('failOn fails the synthesis', () => {
  expect(() => review(colliding().stack, { failOn: 'warning' })).toThrow(`[${rule}]`);
});

test('fix sets the timeouts that the user left unset', () => {
  const { stack } = newStack();
  const flux = new KubernetesClusterExtension(stack, 'flux', {
    name: 'flux',
    clusterId: aksClusterId('aks'),
    extensionType: 'microsoft.flux',
    timeouts: { create: '5m' },
  });
  expect(review(stack, { fix: true }).body(flux).timeouts).toMatchObject({
    create: '5m',
    delete: expect.any(String),
  });
});

test('what the constructs have ordered is no finding', () => {
  const { stack } = colliding();
  new KustoManagedEndpointSet(stack, 'set', {
    cluster: { name: 'east', resourceGroupName: 'rg' },
  }).addStorageAccount('c', { id: storageAccountId('c') });
  const { findings, anchors } = review(stack, { fix: true });
  expect([findings, anchors.length]).toEqual([[], 1]);
});

describe('it sees through', () => {
  test.each<[string, (stack: TerraformStack) => string[]]>([
    ['a reference', (stack) => [declareKustoCluster(stack, 'east').name, 'EAST']],
    ['a local', (stack) => [new TerraformLocal(stack, 'name', 'east').asString, 'east']],
    [
      'a variable',
      (stack) =>
        Array(2)
          .fill(variable(stack))
          .map((each) => each.stringValue),
    ],
  ])('%s', (_, spellings) => {
    const { stack } = newStack();
    spellings(stack).forEach((clusterName, n) => endpoint(stack, `e${n}`, { clusterName }));
    expect(review(stack).findings).toMatchObject([{ rule }]);
  });

  test('an override', () => {
    const { stack, members } = colliding();
    members[1].addOverride('cluster_name', 'west');
    expect(review(stack).findings).toEqual([]);
  });

  test('order that is implied', () => {
    const { stack } = newStack();
    const between = step(stack, 'between', { dependsOn: [endpoint(stack, 'b')] });
    endpoint(stack, 'a', { dependsOn: [between] });
    expect(review(stack).findings).toEqual([]);
  });
});

test('for_each instances on one parent are reported with a remedy, even under fix', () => {
  const { stack } = newStack();
  endpoint(stack, 'each', { forEach: TerraformIterator.fromList(['a', 'b']) });
  expect(review(stack, { fix: true }).findings).toMatchObject([
    { rule, repaired: false, remedy: expect.stringContaining('one resource for each item') },
  ]);
});

test('a suppression covers its scope alone, and its reason is in the output', () => {
  const { stack } = colliding();
  const legacy = new Construct(stack, 'legacy');
  const [first] = ['c', 'd'].map((name) => endpoint(legacy, name, { clusterName: 'west' }));
  const suppress = [{ rule, reason: 'Applied one by one.', scope: legacy }];
  const { findings } = review(stack, { suppress });
  expect(findings).toMatchObject([{ paths: ['test/a', 'test/b'] }]);
  const { resource } = stack.toTerraform();
  expect(resource[first.terraformResourceType][first.friendlyUniqueId]['//']).toMatchObject({
    safe_order_suppress: { [rule]: 'Applied one by one.' },
  });
});

test("a user's rule works for any provider", () => {
  const { stack } = newStack();
  const [a, b, c] = ['one', 'one', 'two'].map((input, n) => {
    const member = step(stack, `m${n}`);
    member.addOverride('input', input);
    return member;
  });
  const checks = [takesTurns({ members: { terraform_data: (each) => each.text('input') } })];
  const rules = [{ id: 'own', severity: 'error', cause: 'Busy.', remedy: 'Wait.', checks }];
  const output = review(stack, { fix: true, rules });
  expect([output.takeTurns([a, b]), output.areIndependent(a, c)]).toEqual([true, true]);
});

test.each([true, false])(
  'with fix %s, node.addDependency becomes depends_on or a finding',
  (fix) => {
    const { stack } = newStack();
    const [later, earlier] = ['later', 'earlier'].map((id) => new Construct(stack, id));
    later.node.addDependency(earlier);
    const [dependent, ...prerequisites] = [
      step(later, 'a'),
      step(earlier, 'b'),
      step(earlier, 'c'),
    ];
    const output = review(stack, { fix });
    expect(prerequisites.map((each) => output.waits(dependent, each))).toEqual([fix, fix]);
    expect(output.findings).toMatchObject([{ rule: 'construct-dependency', repaired: fix }]);
  },
);

test.each([true, false])(
  'applyTo with fix %s finds stacks that contend, later ones included',
  (fix) => {
    const app = newApp();
    const ordering = SafeOrdering.applyTo(app, { fix });
    endpoint(newStack(app, 'b').stack, 'b');
    endpoint(newStack(app, 'a').stack, 'a');
    endpoint(newStack(app, 'c').stack, 'c', { clusterName: 'west' });
    app.synth();
    expect(ordering.findings).toMatchObject([{ rule, stacks: ['a', 'b'], repaired: fix }]);
    const dependencies = ['a', 'b', 'c'].map((name) => app.manifest.stacks[name].dependencies);
    expect(dependencies).toEqual([[], fix ? ['a'] : [], []]);
  },
);

test.each([
  [{ failOn: 'always' }, 'failOn is "always"'],
  [{ suppress: [{ rule: 'kusto', reason: 'Fine.' }] }, 'the rule to suppress is "kusto"'],
  [{ suppress: [{ rule, reason: ' ' }] }, 'Say why it is safe here'],
  [{ rules: [kustoClusterWrites, kustoClusterWrites] }, 'Give each rule an ID that no other has'],
])('bad props %# are refused', (props, message) => {
  expect(() => new SafeOrdering(props)).toThrow(message);
});

test('a rule with the ID of a built-in one takes its place', () => {
  const { stack } = newStack();
  for (const name of 'ab') endpoint(stack, name);
  const ordering = new SafeOrdering({ rules: [{ ...kustoClusterWrites, severity: 'warning' }] });
  Aspects.of(stack).add(ordering);
  synthesize(stack);
  expect(ordering.findings).toMatchObject([{ rule, severity: 'warning' }]);
});

describe("a rule in an app's code", () => {
  function reviewed(type: string) {
    const { stack } = newStack();
    for (const name of 'ab') endpoint(stack, name);
    const checks = [takesTurns({ members: { [type]: 'cluster_name' } })];
    const ordering = new SafeOrdering({
      gate: true,
      rules: [{ ...kustoClusterWrites, id: 'own', checks }],
    });
    Aspects.of(stack).add(ordering);
    synthesize(stack);
    const covered = Object.fromEntries(ordering.findings.map((each) => [each.rule, each.covered]));
    return { covered, annotations: annotationsIn(stack, 'warn').join() };
  }
  const TYPE = 'azurerm_kusto_cluster_managed_private_endpoint';

  test('is not covered by the gate, which does not have it', () => {
    expect(reviewed(TYPE).covered).toStrictEqual({ [rule]: true, own: undefined });
  });

  test('gets a warning for a mistyped type', () => {
    expect(reviewed(`${TYPE}s`).annotations).toContain(`Did you mean ${TYPE}?`);
    expect(reviewed(TYPE).annotations).not.toContain('Did you mean');
  });
});

describe('added to the app as an Aspect', () => {
  function appWith(props = {}) {
    const app = newApp();
    const stacks = [newStack(app, 'before').stack];
    const ordering = new SafeOrdering(props);
    Aspects.of(app).add(ordering);
    stacks.push(newStack(new Construct(app, 'stage') as never, 'after').stack);
    const members = stacks.map((stack) =>
      ['a', 'b'].map((name) => endpoint(stack, name + stack.node.id)),
    );
    return { app, ordering, stacks, members };
  }

  test('it reviews every stack, and the order between them', () => {
    const { app, ordering } = appWith();
    app.synth();
    expect(
      ordering.findings
        .filter((each) => each.rule === rule)
        .map(({ stacks }) => stacks)
        .sort(),
    ).toEqual([['before'], ['before', 'stage/after'], ['stage/after']]);
  });

  test('it repairs', () => {
    const { app, stacks, members } = appWith({ fix: true, failOn: 'warning' });
    app.synth();
    expect(stacks[1].dependencies).toEqual([stacks[0]]);
    expect(stacks.map((stack, n) => synthesize(stack).takeTurns(members[n]))).toEqual([true, true]);
  });

  test('it fails the synthesis, of the app or of one stack', () => {
    expect(() => appWith({ failOn: 'error' }).app.synth()).toThrow(`[${rule}]`);
    expect(() => synthesize(appWith({ failOn: 'error' }).stacks[1])).toThrow(`[${rule}]`);
  });
});

test('part of a stack is refused', () => {
  const { stack, members } = colliding();
  Aspects.of(members[0]).add(new SafeOrdering());
  expect(() => synthesize(stack)).toThrow('test/a: SafeOrdering needs a whole stack');
});

test('two reads of one number in a name are one parent', () => {
  const { stack } = newStack();
  const index = variable(stack);
  for (const name of ['a', 'b']) endpoint(stack, name, { clusterName: `east${index.numberValue}` });
  expect(review(stack).findings).toMatchObject([{ rule }]);
});

test('failOn fails Testing.synth, which runs no validations', () => {
  const { stack } = colliding();
  Aspects.of(stack).add(new SafeOrdering({ failOn: 'error' }));
  expect(() => Testing.synth(stack)).toThrow(`[${rule}]`);
});

describe("a shared construct's suppression", () => {
  function withShared(hasHazard: boolean) {
    const { app, stack } = newStack();
    const shared = new Construct(stack, 'shared');
    SafeOrdering.suppress(shared, { rule, reason: 'One by one.' });
    const members = (hasHazard ? ['a', 'b'] : ['a']).map((name) => endpoint(shared, name));
    return { app, stack, members };
  }

  test.each([true, false])('leaves the app nothing to hear (hazard: %s)', (hasHazard) => {
    const { stack } = withShared(hasHazard);
    expect([review(stack).findings, annotationsIn(stack, 'warn')]).toEqual([[], []]);
  });

  test('covers nothing outside it', () => {
    const { stack } = withShared(true);
    for (const name of 'cd') endpoint(stack, name);
    expect(review(stack).findings).toMatchObject([{ paths: ['test/c', 'test/d'] }]);
  });

  test('reaches the output without a SafeOrdering, for safe-order check', async () => {
    const { app } = withShared(true);
    app.synth();
    expect(await safeOrder('check', app.outdir)).toMatchObject({ code: 0 });
  });
});
