import type { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { StackOrdering } from '../../ordering/stack-ordering';
import { addressOf, argumentsOf, resourcesIn } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { held } from '../shared/held-argument';
import { keepLifecycle } from '../shared/lifecycle';
import { asText } from '../shared/tokens';

const CONFIGURATION = 'azurerm_kubernetes_flux_configuration';

/** The provider reinstalls Flux for a change to any of these. */
const REINSTALLING = ['version', 'release_train', 'release_namespace', 'target_namespace', 'name'];

/** The options with which Azure's command line changes an argument in place. */
const UPDATE_OPTIONS: Readonly<Record<string, string>> = {
  version: '--version VERSION --auto-upgrade false, or --auto-upgrade true to unpin it',
  release_train: '--release-train TRAIN',
};

/**
 * Stops a plan that would uninstall Flux under its configurations. Deleting those first is no
 * cure, since that prunes their workloads.
 */
export function guardAgainstReinstall(
  extension: KubernetesClusterExtension,
  hasName: boolean,
): void {
  let isInUse = false;
  StackOrdering.of(extension).beforePlanning(() => {
    isInUse = hasConfigurations(extension);
  });
  for (const argument of REINSTALLING.filter((each) => each !== 'name' || hasName)) {
    keepLifecycle(extension, (stated) => {
      const value = asText(stated[argument] as string | undefined);
      // Where the others are unset, the provider accepts what Azure has filled in.
      return isInUse && (value !== undefined || argument === 'version')
        ? held(extension, argument, value, remedyFor(extension, argument))
        : {};
    });
  }
}

function remedyFor(extension: KubernetesClusterExtension, argument: string): string {
  const options = UPDATE_OPTIONS[argument];
  const cure = options
    ? `Change it in place with az k8s-extension update ${options}. Then apply again.`
    : 'Put the value back, or remove the configurations in one apply and change it in the next.';
  return (
    `The provider would uninstall Flux while its configurations run. ${cure} ` +
    `To reinstall it all the same, plan with -replace=${addressOf(extension)}.`
  );
}

/** Whether its stack declares a configuration on the cluster, or another stack declares any. */
function hasConfigurations(extension: KubernetesClusterExtension): boolean {
  const own = extension.cdktfStack;
  const spell = (id: unknown) => JSON.stringify(new TokenResolver(own).resolve(id)).toLowerCase();
  const cluster = spell(extension.clusterIdInput);
  return resourcesIn(own.node.root).some(
    (resource) =>
      resource.terraformResourceType === CONFIGURATION &&
      // Resolving another stack's token here could make this stack depend on that one.
      (resource.cdktfStack !== own || spell(argumentsOf(resource).cluster_id) === cluster),
  );
}
