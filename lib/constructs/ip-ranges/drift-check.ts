import { DataAzurermKubernetesCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kubernetes-cluster';
import type { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import type { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { TerraformElement, type TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { normalizedInTerraform } from './deferred-ranges';

export interface DriftCheckProps {
  readonly cluster: KubernetesCluster;
  /** Its trigger `ranges` holds what it set. */
  readonly update: NullResource;
  readonly provider?: TerraformProvider;
}

/** A `check` block that warns when the live ranges are not those of the code. */
export class DriftCheck extends TerraformElement {
  private readonly live: DataAzurermKubernetesCluster;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: DriftCheckProps,
  ) {
    super(scope, id);
    const { cluster, update, provider = cluster.provider } = props;
    // The resource's own state predates the update. A data source inside the block would be read
    // by every apply, and no plan would be empty.
    this.live = new DataAzurermKubernetesCluster(this, 'live', {
      name: cluster.name,
      resourceGroupName: cluster.resourceGroupName,
      dependsOn: [update],
      provider,
    });

    // CDKTF's HCL output drops every kind of block that it does not know.
    const stack = this.cdktfStack;
    const render = stack.toHclTerraform.bind(stack);
    stack.toHclTerraform = () => {
      const output = render() as { hcl: string };
      const isDeclared = this.node.scopes.every(
        (each) => !each.node.scope || each.node.scope.node.tryFindChild(each.node.id) === each,
      );
      return isDeclared ? { ...output, hcl: `${output.hcl}\n\n${this.toHcl()}` } : output;
    };
  }

  override toTerraform(): object {
    return { check: { [this.friendlyUniqueId]: { assert: [this.assertion()] } } };
  }

  private toHcl(): string {
    const tokens = new TokenResolver(this.cdktfStack);
    const lines = Object.entries(this.assertion()).map(
      ([name, value]) => `    ${name} = "${tokens.resolve(value) as string}"\n`,
    );
    return `check "${this.friendlyUniqueId}" {\n  assert {\n${lines.join('')}  }\n}\n`;
  }

  private assertion() {
    const { cluster, update } = this.props;
    const attribute = this.live.getStringAttribute('api_server_authorized_ip_ranges');
    const ranges = normalizedInTerraform(expression`coalesce(${attribute}, [])`);
    const live = expression`join(",", ${ranges})`;
    const wanted = update.getStringAttribute('triggers.ranges');
    const message =
      'The API server of %s admits %s, but the code authorizes %s. ' +
      `To restore the ranges, apply with -replace=${addressOf(update)}`;
    return {
      condition: expression`${live} == ${wanted}`,
      error_message: expression`format(${message}, ${cluster.name}, coalesce(${live}, "every address"), ${wanted})`,
    };
  }
}
