import { MaasProvider } from 'cdktf-safe-order';
import { TerraformResource, TerraformStack, Testing } from 'cdktf';
import type { Construct } from 'constructs';

export function maasStack(app = Testing.app(), name = 'site'): TerraformStack {
  const stack = new TerraformStack(app, name);
  new MaasProvider(stack, 'maas');
  return stack;
}

/** The props that enrol the server `dellN`. */
export function dell(n: number) {
  return {
    hostname: `dell${n}`,
    pxeMacAddress: `52:54:00:00:00:${n.toString(16).padStart(2, '0')}`,
    powerType: 'ipmi',
    powerParameters: { power_address: `10.0.0.${n}` },
  };
}

/** A resource as somebody would write it without this library. */
export function handWritten(scope: Construct, address: string, body: object): TerraformResource {
  const [terraformResourceType, name] = address.split('.');
  const resource = new TerraformResource(scope, `${terraformResourceType}-${name}`, {
    terraformResourceType,
  });
  resource.overrideLogicalId(name);
  for (const [key, value] of Object.entries(body)) resource.addOverride(key, value);
  return resource;
}

/** Drops the hash from every logical ID: `dell1_machine_8D0A1C2B` becomes `dell1_machine`. */
export const withoutHashes = (text: string) => text.replace(/_[0-9A-F]{8}\b/g, '');

export function synth(stack: TerraformStack) {
  return JSON.parse(withoutHashes(Testing.synth(stack, true)));
}

/** Every `depends_on` entry, as `dependent -> prerequisite`. */
export function edgesIn(stack: TerraformStack): string[] {
  return Object.entries<object>(synth(stack).resource)
    .flatMap(([type, named]) =>
      Object.entries(named).flatMap(([name, body]) =>
        (body.depends_on ?? []).map((other) => `${type}.${name} -> ${other}`),
      ),
    )
    .sort();
}
