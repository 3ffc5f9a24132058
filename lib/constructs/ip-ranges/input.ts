import { TerraformResource, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { problemWithRange, problemWithRanges } from '../../fallback/runner/ip-ranges';
import { Checks, isDeferred } from '../shared/checks';
import { asText, asTexts } from '../shared/tokens';
import type { AksAuthorizedIpRangesProps } from './aks-authorized-ip-ranges';
import type { AksClusterResource } from './cluster-resource';
import type { GivenRanges } from './deferred-ranges';

export function checkRanges(
  owner: Construct,
  props: Pick<AksAuthorizedIpRangesProps, 'ranges' | 'egressAddresses' | 'allowEmpty'>,
): GivenRanges {
  const checks = new Checks(owner);
  const refuse = (prop: string, problem: string | undefined) => {
    if (problem) throw new Error(`${owner.node.path}: ${prop}: ${problem}`);
  };
  const [ranges, egressAddresses] = [asTexts(props.ranges), asTexts(props.egressAddresses ?? [])];
  const allowEmpty = isDeferred(props.allowEmpty)
    ? Token.asString(props.allowEmpty)
    : checks.flag('allowEmpty', props.allowEmpty as boolean | undefined) === true;
  for (const [prop, list] of Object.entries({ ranges, egressAddresses })) {
    if (!Array.isArray(list) || list.some((range) => typeof range !== 'string')) {
      checks.fail(prop, list, 'Give a list of strings, such as ["20.50.0.0/24"].');
    }
    const literals = (list as readonly string[]).filter((range) => !isToken(range));
    refuse(prop, literals.map(problemWithRange).find(Boolean));
  }
  if (ranges.length === 0 && allowEmpty === false) {
    refuse('ranges', `${problemWithRanges(ranges) ?? ''} If that is meant, set allowEmpty.`);
  }
  const literals = [...ranges, ...egressAddresses].filter((range) => !isToken(range));
  if (literals.length > 0) refuse('ranges', problemWithRanges(literals));
  return { ranges, egressAddresses, allowEmpty };
}

const owners = new WeakMap<AksClusterResource, Construct>();

/** Makes a construct the only one that sets a cluster's ranges. */
export function claimCluster(
  construct: Construct,
  cluster: AksClusterResource,
): AksClusterResource {
  const fail = (remedy: string) => new Checks(construct).fail('cluster', cluster, remedy);
  const why = 'The resource would undo ranges that are set behind its back.';
  const isResource: boolean = TerraformResource.isTerraformResource(cluster);
  if (!isResource || cluster.terraformResourceType !== 'azurerm_kubernetes_cluster') {
    fail(
      `Pass the KubernetesCluster resource, not an ID or a data source. ${why} For a cluster inside ` +
        "a module, drop this construct and give the ranges, with the nodes' egress addresses, to the " +
        "module's input for api_server_access_profile.authorized_ip_ranges.",
    );
  }
  if (TerraformStack.of(cluster) !== TerraformStack.of(construct)) {
    fail(`Declare this construct in the cluster's own stack. ${why}`);
  }
  const owner = owners.get(cluster);
  if (owner) fail(`${owner.node.path} already sets its ranges. List them all there.`);
  owners.set(cluster, construct);
  return cluster;
}

/** @param ranges the construct's own list, which it may have set on the cluster already */
export function checkSettings(
  checks: Checks,
  cluster: AksClusterResource,
  ranges?: readonly string[],
): void {
  const fail = (remedy: string) => checks.fail('cluster', cluster, remedy);
  const inline = cluster.apiServerAccessProfileInput?.authorizedIpRanges;
  if (inline && inline !== ranges) {
    fail('It sets authorizedIpRanges itself. Move them to `ranges`.');
  }
  if (cluster.privateClusterEnabledInput === true) {
    fail('It is private, and AKS has authorized ranges only for public clusters.');
  }
  if (asText(cluster.networkProfileInput?.loadBalancerSku)?.toLowerCase() === 'basic') {
    fail('Authorized ranges need the standard load balancer: change its loadBalancerSku.');
  }
  if (cluster.count !== undefined || cluster.forEach) {
    fail('It has count or forEach. Declare one resource for each cluster.');
  }
}

export function isToken(range: string): boolean {
  return isDeferred(range) || Token.isUnresolved([range]);
}
