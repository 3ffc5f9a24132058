import type { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import type { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { TerraformElement, type TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { evaluated, expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { normalizedInTerraform } from './deferred-ranges';

const DATA_SOURCE = 'azurerm_kubernetes_cluster';

export interface DriftCheckProps {
  readonly cluster: KubernetesCluster;
  /** Its trigger `ranges` holds what it set. */
  readonly update: NullResource;
  readonly provider?: TerraformProvider;
}

/**
 * A `check` block that warns when the live ranges are not those of the code. It reads the cluster
 * itself, because the resource's own state predates the update.
 */
export class DriftCheck extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: DriftCheckProps,
  ) {
    super(scope, id);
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
    const { provider, update, ...source } = this.source();
    const data = { [this.friendlyUniqueId]: { ...source, provider, depends_on: [update] } };
    const check = { data: { [DATA_SOURCE]: data }, assert: [this.assertion()] };
    return { check: { [this.friendlyUniqueId]: check } };
  }

  private toHcl(): string {
    const tokens = new TokenResolver(this.cdktfStack);
    const quoted = (values: Record<string, string>) =>
      Object.entries(values).map(
        ([name, value]) => `    ${name} = "${tokens.resolve(value) as string}"`,
      );
    const { provider, update, ...source } = this.source();
    return [
      `check "${this.friendlyUniqueId}" {`,
      `  data "${DATA_SOURCE}" "${this.friendlyUniqueId}" {`,
      ...quoted(source),
      ...(provider ? [`    provider = ${provider}`] : []),
      `    depends_on = [${update}]`,
      '  }',
      '  assert {',
      ...quoted(this.assertion()),
      '  }',
      '}\n',
    ].join('\n');
  }

  private source() {
    const { cluster, update, provider = cluster.provider } = this.props;
    return {
      name: cluster.name,
      resource_group_name: cluster.resourceGroupName,
      provider: provider?.alias ? `azurerm.${provider.alias}` : undefined,
      update: addressOf(update),
    };
  }

  private assertion() {
    const { cluster, update } = this.props;
    const attribute = `data.${DATA_SOURCE}.${this.friendlyUniqueId}.api_server_authorized_ip_ranges`;
    const ranges = normalizedInTerraform(evaluated(`\${coalesce(${attribute}, [])}`));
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
