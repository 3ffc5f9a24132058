import {
  TerraformDataSource,
  type TerraformProvider,
  TerraformResource,
  TerraformStack,
} from 'cdktf';
import type { Construct } from 'constructs';
import { defaultAzurerm, settingsOf } from '../../fallback/provider-settings';
import { annotate } from '../../ordering/annotations';
import { StackOrdering } from '../../ordering/stack-ordering';
import { spellingOf } from '../../ordering/token-resolver';
import { Checks, isDeferred } from './checks';

type Declared = TerraformResource | TerraformDataSource;

/**
 * The provider that a construct inherits from its cluster. One of another stack cannot be inherited,
 * so the default one serves, and is compared with it once both stacks are complete.
 * @param isFoundByName whether the resources look for the cluster in their provider's subscription
 */
export function inheritProvider(
  owner: Construct,
  cluster: unknown,
  isFoundByName: boolean,
): TerraformProvider | undefined {
  if (!isDeclared(cluster)) return undefined;
  if (cluster.cdktfStack === TerraformStack.of(owner)) return cluster.provider;
  StackOrdering.of(owner).beforeOrdering(() => {
    compareProviders(owner, cluster, isFoundByName);
  });
  return undefined;
}

function compareProviders(owner: Construct, cluster: Declared, isFoundByName: boolean): void {
  const provider = cluster.provider ?? defaultAzurerm(cluster);
  if (!provider) return;
  const [theirs, ours] = [provider, defaultAzurerm(owner)].map(subscriptionOf);
  if (theirs !== undefined && theirs === ours) return;

  const remedy = `Declare one like it in ${TerraformStack.of(owner).node.path}, and pass it as provider.`;
  const areKnown = [theirs, ours].every((id) => id !== undefined && !isDeferred(id));
  if (areKnown && isFoundByName) {
    const problem = `The default one has another subscription than ${provider.node.path}, so it would not find ${cluster.node.path}.`;
    new Checks(owner).fail('provider', undefined, `${problem} ${remedy}`);
  }
  if (provider.alias === undefined) return;
  annotate(
    owner,
    'warning',
    `${cluster.node.path} uses the provider ${provider.node.path}, which cannot cross stacks, so ` +
      `${owner.node.path} takes the default one. ${remedy} If the default one is right, pass that.`,
  );
}

function subscriptionOf(provider: TerraformProvider | undefined): string | undefined {
  const id = provider && settingsOf(provider).subscription_id;
  return provider && id ? spellingOf(provider, id as string) : undefined;
}

function isDeclared(cluster: unknown): cluster is Declared {
  return (
    TerraformResource.isTerraformResource(cluster) ||
    TerraformDataSource.isTerraformDataSource(cluster)
  );
}
