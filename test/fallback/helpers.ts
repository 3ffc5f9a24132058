import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformStack, Testing } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Plan } from '../support/terraform/workspace';

/** Shortens the runner's pauses between attempts. */
export const QUICK_RETRIES = { SAFE_ORDER_RETRY_DELAY: '50ms' };

/** Runs `synthesize` as `cdktf synth --hcl` would, or as it is. */
export function inSyntax<T>(syntax: 'json' | 'hcl', synthesize: () => T): T {
  if (syntax === 'hcl') process.env.SYNTH_HCL_OUTPUT = 'true';
  try {
    return synthesize();
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
}

/** For example `['replace null_resource.access_Update']`: the hashes of logical IDs are left out. */
export function changesIn({ changes }: Plan): string[] {
  return changes
    .filter(({ action }) => action !== 'read')
    .map(({ action, address }) => `${action} ${address.replace(/_[0-9A-F]{8}\b/, '')}`);
}

export function newStack(provider = {}): TerraformStack {
  const stack = new TerraformStack(Testing.app(), 'test');
  new AzurermProvider(stack, 'azurerm', { features: [{}], ...provider });
  return stack;
}

export const synthesized = (stack: TerraformStack) => JSON.parse(Testing.synth(stack, true));

export function warningsUnder(scope: IConstruct): string[] {
  return scope.node
    .findAll()
    .flatMap(({ node }) => node.metadata.filter(({ type }) => type.endsWith('warn')))
    .map(({ data }) => data);
}
