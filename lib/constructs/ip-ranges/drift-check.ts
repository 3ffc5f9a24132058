import type { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import { evaluated, expression, valueOf } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { TokenResolver } from '../../ordering/token-resolver';
import { RunStamp } from '../shared/run-stamp';
import type { AksClusterResource } from './cluster-resource';
import { normalizedInTerraform } from './deferred-ranges';

export interface DriftCheckProps {
  readonly cluster: AksClusterResource;
  /** Its trigger `ranges` holds what it set. */
  readonly update: NullResource;
}

/**
 * A `check` block that warns when the refreshed cluster's ranges are not those of the code. It keeps
 * quiet in the run that sets them, whose refresh came too early. A data source would see them in
 * time, but in the block it leaves no plan empty, and outside it stores the cluster's credentials twice.
 */
export class DriftCheck extends TerraformElement {
  private readonly lastSet: RunStamp;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: DriftCheckProps,
  ) {
    super(scope, id);
    this.lastSet = new RunStamp(this, 'last-set', () => props.update.id);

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
    const attribute = evaluated(
      `\${${addressOf(cluster)}.api_server_access_profile[0].authorized_ip_ranges}`,
    );
    const ranges = normalizedInTerraform(expression`try(sort(${attribute}), [])`);
    const live = expression`join(",", ${ranges})`;
    const wanted = update.getStringAttribute('triggers.ranges');
    const listed = expression`compact(split(",", ${wanted}))`;
    const isComplete = expression`length(setsubtract(${listed}, ${ranges})) == 0`;
    // The update adds the cluster's outbound addresses, which only Azure knows.
    const others = expression`setsubtract(${ranges}, ${listed})`;
    const outbound = evaluated(
      `\${length(flatten([for p in ${addressOf(cluster)}.network_profile : [p.load_balancer_profile[*].effective_outbound_ips, p.nat_gateway_profile[*].effective_outbound_ips]]))}`,
    );
    const message =
      'The API server of %s admits %s, but the code authorizes %s. ' +
      `To restore the ranges, apply with -replace=${addressOf(update)}`;
    return {
      condition: expression`(${isComplete} && length(${others}) <= ${outbound}) || ${valueOf(this.lastSet.isNew)}`,
      error_message: expression`format(${message}, ${cluster.name}, coalesce(${live}, "every address"), coalesce(${wanted}, "every address"))`,
    };
  }
}
