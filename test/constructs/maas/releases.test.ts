import { TerraformStack, Testing } from 'cdktf';
import { MaasInstanceSet, MaasMachine, MaasProvider } from 'cdktf-safe-order';
import { annotationsIn } from '../../support/stacks';
import { dell, maasStack, synth } from './stacks';

function warningsFor(version?: string, adjust?: (stack: TerraformStack) => void) {
  const stack = new TerraformStack(Testing.app(), 'site');
  new MaasInstanceSet(stack, 's', { count: 2, pool: 'web' });
  new MaasProvider(stack, 'maas', { version });
  adjust?.(stack);
  synth(stack);
  return annotationsIn(stack, 'warn').map((warning) => /admits (.*?)\. [A-Z]/.exec(warning)?.[1]);
}

test.each([
  [undefined, []],
  ['2.4.0', []],
  ['~> 2.6.0', []],
  ['>= 2.3.0, < 2.7.0', []],
  ['2.7.1', ['2.7.1']],
  ['~> 2.8', ['2.9.0 or later']],
  ['> 2.7.1, < 2.9', ['2.7.2']],
  ['~>2.0', ['2.7.0, 2.7.1, 2.7.2', '2.9.0 or later']],
])('with the version %s, %j are warned of', (version, harmful) => {
  expect(warningsFor(version)).toEqual(harmful);
});

test("an override of the stack's version counts", () => {
  const override = (stack) =>
    stack.addOverride('terraform.required_providers.maas.version', '2.7.0');
  expect(warningsFor(undefined, override)).toEqual(['2.7.0']);
});

test.each([
  [{ importId: 'dell1' }, { ignore_changes: ['architecture'] }],
  [{ lifecycle: { ignoreChanges: ['zone'] } }, { ignore_changes: ['zone', 'architecture'] }],
  [{ importId: 'dell1', architecture: 'arm64/generic' }, undefined],
])('a machine with %j keeps its architecture unless it states one', (props, lifecycle) => {
  const stack = maasStack();
  new MaasMachine(stack, 'm', { ...dell(1), ...props });
  expect(synth(stack).resource.maas_machine.m.lifecycle).toEqual(lifecycle);
});
