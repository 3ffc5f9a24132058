import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { KustoScript } from '@cdktf/provider-azurerm/lib/kusto-script';
import { Annotations, App, Aspects, TerraformStack, Testing } from 'cdktf';
import { SafeOrdering } from 'cdktf-safe-order';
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

function messagesIn(outdir: string) {
  const { stacks } = JSON.parse(readFileSync(join(outdir, 'manifest.json'), 'utf8'));
  return stacks.test.annotations.map(({ message }) => message);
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
      expect(messagesIn(app.outdir)).toEqual(['first', theFinding, 'last']);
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
