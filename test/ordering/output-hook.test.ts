import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KustoScript } from '@cdktf/provider-azurerm/lib/kusto-script';
import { Annotations, App, Aspects, TerraformStack, Testing } from 'cdktf';
import { SafeOrdering, type SafeOrderingProps } from 'cdktf-safe-order';
import { newApp, newStack } from '../support/stacks';

const CLUSTER = '/subscriptions/s/resourceGroups/rg/providers/Microsoft.Kusto/clusters/east';

function colliding(stack: TerraformStack) {
  const databaseId = `${CLUSTER}/databases/logs`;
  return ['a', 'b'].map((name) => new KustoScript(stack, name, { name, databaseId }));
}

function reviewed(stack = newStack().stack) {
  const ordering = new SafeOrdering();
  Aspects.of(stack).add(ordering);
  return { stack, ordering, scripts: colliding(stack) };
}

function messagesIn(outdir: string, stack = 'test') {
  const { stacks } = JSON.parse(readFileSync(join(outdir, 'manifest.json'), 'utf8'));
  return stacks[stack].annotations.map(({ message }) => message);
}

const theFinding = expect.stringContaining('At test/a and test/b.');

test('a report serializes no resource more often than a synthesis without it does', () => {
  const callsWith = (aspects: SafeOrdering[]) => {
    const { stack } = newStack();
    const toTerraform = jest.spyOn(colliding(stack)[0], 'toTerraform');
    for (const aspect of aspects) Aspects.of(stack).add(aspect);
    App.of(stack).synth();
    return toTerraform.mock.calls.length;
  };
  expect(callsWith([new SafeOrdering()])).toBe(callsWith([]));
  expect(callsWith([new SafeOrdering({ fix: true })])).toBeGreaterThan(callsWith([]));
});

describe('a report reaches the manifest', () => {
  test("of the app, once, among the user's own annotations", () => {
    const { stack, scripts } = reviewed();
    Annotations.of(stack).addInfo('first');
    Annotations.of(scripts[1]).addWarning('last');
    const app = App.of(stack);
    for (let round = 0; round < 2; round++) {
      app.synth();
      expect(messagesIn(app.outdir)).toHaveLength(3);
      expect(messagesIn(app.outdir)).toEqual(expect.arrayContaining(['first', theFinding, 'last']));
    }
  });

  test('of Testing.fullSynth', () => {
    const outdir = Testing.fullSynth(reviewed().stack);
    expect(messagesIn(outdir)).toEqual([theFinding]);
    rmSync(outdir, { recursive: true });
  });

  test('when the output is HCL', () => {
    process.env.SYNTH_HCL_OUTPUT = 'true';
    const { stack } = reviewed();
    delete process.env.SYNTH_HCL_OUTPUT;
    const app = App.of(stack);
    app.synth();
    expect(app.manifest.stacks.test.synthesizedStackPath).toMatch(/\.tf$/);
    expect(messagesIn(app.outdir)).toEqual([theFinding]);
  });
});

test('a validation can read the findings', () => {
  const { stack, ordering } = reviewed();
  stack.node.addValidation({ validate: () => ordering.findings.map(({ rule }) => rule) });
  expect(() => App.of(stack).synth()).toThrow('kusto-cluster-writes');
});

test('a report is about what is written, even if a validation has changed it', () => {
  const { stack, ordering, scripts } = reviewed();
  const [a, b] = scripts;
  stack.node.addValidation({
    validate() {
      b.dependsOn = [a.fqn];
      return [];
    },
  });
  App.of(stack).synth();
  expect(ordering.findings).toEqual([]);
});

test('failOn stops the synthesis before the stack or the manifest is written', () => {
  const { app, stack } = newStack();
  colliding(stack);
  Aspects.of(stack).add(new SafeOrdering({ failOn: 'error' }));
  expect(() => app.synth()).toThrow('kusto-cluster-writes');
  const written = ['manifest.json', 'stacks/test/cdk.tf.json'];
  expect(written.filter((file) => existsSync(join(app.outdir, file)))).toEqual([]);
});

test("a report sees what a stack's own toTerraform adds", () => {
  class Extended extends TerraformStack {
    toTerraform() {
      const script = { database_id: `${CLUSTER}/databases/logs` };
      return {
        ...super.toTerraform(),
        resource: { azurerm_kusto_script: { a: script, b: script } },
      };
    }
  }
  const app = newApp();
  const ordering = new SafeOrdering();
  Aspects.of(new Extended(app, 'test')).add(ordering);
  app.synth();
  expect(ordering.findings).toMatchObject([{ rule: 'kusto-cluster-writes' }]);
});

describe('between stacks', () => {
  function sharing(props?: SafeOrderingProps) {
    const app = newApp();
    const stacks = ['a', 'b', 'c'].map((name) => newStack(app, name).stack);
    const scripts = stacks.slice(0, 2).map(
      (stack) =>
        new KustoScript(stack, 's', {
          name: stack.node.id,
          databaseId: `${CLUSTER}/databases/logs`,
        }),
    );
    const written = () =>
      ['manifest.json', ...stacks.map(({ node }) => `stacks/${node.id}/cdk.tf.json`)].filter(
        (file) => existsSync(join(app.outdir, file)),
      );
    if (props) SafeOrdering.applyTo(app, props);
    return { app, stacks, scripts, written };
  }

  test('a report serializes no stack twice, and is printed under a stack that it is about', () => {
    const [plain, reported] = [sharing(), sharing({})];
    const calls = [plain, reported].map(({ app, scripts }) => {
      const toTerraform = jest.spyOn(scripts[1], 'toTerraform');
      app.synth();
      return toTerraform.mock.calls.length;
    });
    expect(calls[1]).toBe(calls[0]);
    expect(['a', 'b', 'c'].map((name) => messagesIn(reported.app.outdir, name))).toEqual([
      [expect.stringContaining('Stacks a and b can be deployed at the same time')],
      [],
      [],
    ]);
  });

  test('failOn leaves neither a manifest nor the stacks that collide, until they are ordered', () => {
    const { app, stacks, written } = sharing({ failOn: 'error' });
    expect(() => app.synth()).toThrow('Stacks a and b');
    expect(written()).toEqual([]);
    stacks[1].addDependency(stacks[0]);
    app.synth();
    expect(written()).toHaveLength(4);
  });

  test('Testing.synth of the first stack does not wait for the others', () => {
    expect(() => Testing.synth(sharing({ failOn: 'error' }).stacks[0])).toThrow('Stacks a and b');
  });
});
