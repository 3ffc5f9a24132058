// For tests that synthesize without running Terraform.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { App, TerraformResource, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import type { IConstruct } from 'constructs';

const folder = mkdtempSync(join(tmpdir(), 'safe-order-synth-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export const newApp = () =>
  new App({ outdir: mkdtempSync(join(folder, 'app-')), stackTraces: false });

export function newStack(app = newApp(), name = 'test') {
  const stack = new TerraformStack(app, name);
  return { app, stack, azurerm: new AzurermProvider(stack, 'azurerm', { features: [{}] }) };
}

export const variable = (stack: TerraformStack, name = 'value') =>
  new TerraformVariable(stack, name, {});

/** A resource that needs no provider. */
export const step = (scope: IConstruct, id: string, config = {}) =>
  new TerraformResource(scope, id, { terraformResourceType: 'terraform_data', ...config });

export const addressOf = (resource: TerraformResource) =>
  `${resource.terraformResourceType}.${resource.friendlyUniqueId}`;

export function annotationsIn(scope: IConstruct, level: 'info' | 'warn'): string[] {
  return scope.node
    .findAll()
    .flatMap(({ node }) => node.metadata.filter(({ type }) => type === `@cdktf/${level}`))
    .map(({ data }) => data);
}

/** A stack's output, read without the analysis so that it can judge the analysis. */
export function synthesize(stack: TerraformStack) {
  const text = Testing.synth(stack, true);
  const json = JSON.parse(text);
  const bodies = new Map(
    Object.entries(json.resource ?? {}).flatMap(([type, named]) =>
      Object.entries(named as object).map(([name, body]) => [`${type}.${name}`, body] as const),
    ),
  );
  const nameOf = (resource: TerraformResource | string) =>
    typeof resource === 'string' ? resource : addressOf(resource);
  const body = (resource: TerraformResource | string) => bodies.get(nameOf(resource));

  function waits(later: TerraformResource | string, earlier: TerraformResource | string): boolean {
    const reached = new Set([nameOf(later)]);
    for (const address of reached) {
      const own = JSON.stringify(body(address) ?? {}, (key, value) =>
        key === 'members' ? '' : value,
      );
      for (const [mention] of own.matchAll(/(?<![\w.])\w+\.[\w-]+/g)) {
        if (bodies.has(mention)) reached.add(mention);
      }
    }
    return nameOf(later) !== nameOf(earlier) && reached.has(nameOf(earlier));
  }

  return {
    text,
    json,
    body,
    waits,
    addresses: [...bodies.keys()],
    anchors: [...bodies.keys()].filter((address) => address.includes('.safe_order_')),
    /** Whether every one of them waits for, or is awaited by, every other. */
    takeTurns: (members: readonly TerraformResource[]) =>
      members.every((a) => members.every((b) => a === b || waits(a, b) !== waits(b, a))),
    areIndependent: (a: TerraformResource, b: TerraformResource) => !waits(a, b) && !waits(b, a),
  };
}
