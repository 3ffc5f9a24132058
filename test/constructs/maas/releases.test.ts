import { TerraformStack, Testing } from 'cdktf';
import { MaasInstanceSet, MaasMachine, MaasProvider } from 'cdktf-safe-order';
import { annotationsIn } from '../../support/stacks';
import { dell, maasStack, synth } from './stacks';

const ARCHITECTURE = { ignore_changes: ['allocate_params[0].architecture'] };

function declared(version?: string, adjust?: (stack: TerraformStack, instance) => void) {
  const stack = new TerraformStack(Testing.app(), 'site');
  const [instance] = new MaasInstanceSet(stack, 's', { count: 2, pool: 'web' }).instances;
  new MaasProvider(stack, 'maas', { version });
  adjust?.(stack, instance);
  const { lifecycle } = synth(stack).resource.maas_instance.s_0;
  return { lifecycle, warnings: annotationsIn(stack, 'warn') };
}

test.each([
  [undefined, ARCHITECTURE, undefined],
  ['~> 2.8', ARCHITECTURE, undefined],
  ['2.7.1', ARCHITECTURE, '2.7.1'],
  ['> 2.7.1, < 3', ARCHITECTURE, '2.7.2'],
  // Terraform refuses to ignore an argument that the provider lacks.
  ['2.4.0', undefined, undefined],
  ['~> 2.6.0', undefined, undefined],
  ['>= 2.3.0, < 2.7.0', undefined, undefined],
  ['~>2.0', undefined, '2.7.0, 2.7.1, 2.7.2'],
  ['>= 2.3.0, != 2.7.0, != 2.7.1', undefined, '2.7.2'],
])(
  'with the version %s an instance has %j, and %s are warned of',
  (version, lifecycle, harmful) => {
    expect(declared(version)).toEqual({
      lifecycle,
      warnings: harmful ? [expect.stringContaining(`admits ${harmful}. In 2.7`)] : [],
    });
  },
);

test("an override of the stack's version counts", () => {
  const { lifecycle } = declared(undefined, (stack) =>
    stack.addOverride('terraform.required_providers.maas.version', '2.6.0'),
  );
  expect(lifecycle).toBeUndefined();
});

test('an architecture that an override states is not ignored', () => {
  const { lifecycle } = declared(undefined, (_, instance) =>
    instance.addOverride('allocate_params.architecture', 'arm64/generic'),
  );
  expect(lifecycle).toBeUndefined();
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
