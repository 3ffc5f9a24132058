import type { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import type { Construct } from 'constructs';
import { FallbackTask, storedTrigger } from '../../fallback/fallback-task';
import { expression } from '../../fallback/terraform-text';
import { type Checks, isDeferred, type Timeouts } from '../shared/checks';

/** The options of `FluxExtension` for an uninstall that never ends. */
export interface ForceDeleteProps {
  /**
   * When the extension is destroyed or replaced, gives the normal delete this long and then forces
   * it, within a further `timeouts.delete`. Flux's controllers may then stay in the cluster. Needs
   * Node where Terraform runs. `-replace` on the guard that it adds uninstalls Flux.
   * @default a delete is never forced
   */
  readonly forceDeleteAfter?: string;
  /**
   * Deletes the extension and its configurations while the construct stays in the code. Terraform
   * forgets `forceDeleteAfter` along with the code, so apply this first and remove the construct after.
   * @default false
   */
  readonly uninstall?: boolean;
}

export interface ForceDeleteGuardProps {
  readonly extension: KubernetesClusterExtension;
  readonly after: string;
  readonly timeouts: Timeouts;
  readonly checks: Checks;
}

/**
 * Depends on an extension, so Terraform destroys it first, and deletes the extension as it goes.
 * Replacing it does the same, so nothing may trigger it that leaves the extension in place.
 */
export class ForceDeleteGuard extends FallbackTask<'force-delete-extension'> {
  constructor(scope: Construct, { extension, after, timeouts, checks }: ForceDeleteGuardProps) {
    const literal = (prop: string, duration: string) =>
      isDeferred(duration)
        ? checks.fail(prop, duration, 'A forced delete can use only a literal duration.')
        : checks.duration(prop, duration);
    super(scope, '@force-delete', {
      task: 'force-delete-extension',
      // In lower case, since Azure may respell an ID. An uninstalled extension has none to read.
      triggers:
        extension.count === 0
          ? {}
          : {
              extension_id: expression`lower(${extension.id})`,
              cluster_id: expression`lower(${extension.clusterId})`,
            },
      onDestroy: {
        extension_id: storedTrigger('extension_id'),
        force_after: literal('forceDeleteAfter', after),
        timeout: literal('timeouts.delete', timeouts.delete ?? '60m'),
      },
      dependsOn: [extension],
      azurerm: extension.provider,
    });
    this.count = extension.count;
  }
}
