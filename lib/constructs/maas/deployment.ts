import { BlockList, isIP } from 'node:net';
import { type IResolvable, listMapper, Token } from 'cdktf';
import { type Checks, isDeferred } from '../shared/checks';
import { literal } from '../shared/literal-text';
import { asText } from '../shared/tokens';
import { type Arguments, isDynamicBlock, unlessEmpty } from './binding';
import { HIDDEN, listOf, spelled, withCanonicalMac } from './input';

/** The operating system to install. Any change redeploys the server, which wipes it. */
export interface MaasDeploy {
  /**
   * The image, such as `'noble'`.
   * @default the setting of MAAS
   */
  readonly distroSeries?: string;
  /**
   * The kernel, such as `'hwe-24.04'`.
   * @default that of the image
   */
  readonly hweKernel?: string;
  /**
   * Cloud-init text, passed on as written, `${` included. Valid base64 counts as already encoded.
   * @default none
   */
  readonly userData?: string;
  /**
   * Has the server report its hardware to MAAS from time to time.
   * @default false
   */
  readonly enableHwSync?: boolean | IResolvable;
  /**
   * Runs the image from memory and leaves the disks alone. It needs release 2.4 of the provider.
   * @default false
   */
  readonly ephemeral?: boolean | IResolvable;
}

/**
 * Connects one interface between allocation and deployment. MAAS cannot change that of a deployed
 * server, so a later change stops the plan unless `deploy` changes too.
 */
export interface MaasNetworkInterface {
  /** The interface's name, MAC address or ID. */
  readonly name: string;
  /**
   * A subnet that MAAS knows, such as `'10.20.0.0/24'`.
   * @default the interface is disconnected
   */
  readonly subnetCidr?: string;
  /**
   * A fixed address in that subnet.
   * @default MAAS assigns one
   */
  readonly ipAddress?: string;
}

/** What every construct that deploys a server takes. */
export interface MaasDeploymentProps {
  /**
   * The operating system to install.
   * @default the default image of MAAS, with no cloud-init text
   */
  readonly deploy?: MaasDeploy;
  /**
   * Interfaces to connect. Leave out those that a `maas_network_interface_link` connects. The
   * result of an iterator's `dynamic` takes Terraform's names, such as `subnet_cidr`.
   * @default they stay as they are
   */
  readonly networkInterfaces?: readonly MaasNetworkInterface[] | IResolvable;
  /**
   * Accepts a change to `deploy`, `networkInterfaces` or `machine` and leaves the deployed server
   * alone. The new values apply when it is next deployed.
   * @default true while the instance has `movedFrom` or `importId`, otherwise false
   */
  readonly keepDeployment?: boolean;
}

const ONE_TOKEN_EACH = 'It is a block: give each entry a token of its own.';

/** The blocks of a `maas_instance` that say what to do with the machine that it gets. */
export function deploymentArguments(checks: Checks, props: MaasDeploymentProps): Arguments {
  const { deploy = {} } = props;
  checks.flag('keepDeployment', props.keepDeployment);
  if (Token.isUnresolved(deploy)) checks.fail('deploy', deploy, ONE_TOKEN_EACH);
  if (typeof deploy !== 'object') {
    checks.fail('deploy', HIDDEN, 'Use an object such as { distroSeries: "noble" }.');
  }
  const userData = asText(deploy.userData);
  if (userData !== undefined && typeof userData !== 'string') {
    checks.fail('deploy.userData', HIDDEN, 'Use a string.');
  }

  return {
    deploy_params: unlessEmpty({
      distro_series: spelled(checks, 'image', 'deploy.distroSeries', deploy.distroSeries),
      hwe_kernel: spelled(checks, 'image', 'deploy.hweKernel', deploy.hweKernel),
      user_data: userData && literal(userData),
      enable_hw_sync: deploy.enableHwSync,
      ephemeral: deploy.ephemeral,
    }),
    network_interfaces: interfaceBlocks(checks, props.networkInterfaces),
  };
}

function interfaceBlocks(checks: Checks, given: MaasDeploymentProps['networkInterfaces']): unknown {
  if (Token.isUnresolved(given)) {
    const blocks: unknown = listMapper((block: unknown) => block, true)(given);
    const remedy = 'These are blocks: use TerraformIterator.fromList(…).dynamic({ name: … }).';
    return isDynamicBlock(blocks) ? blocks : checks.fail('networkInterfaces', given, remedy);
  }
  const names = new Set<string>();
  const list = given as readonly MaasNetworkInterface[] | undefined;
  return listOf(checks, 'networkInterfaces', list, (nic, prop) => {
    if (Token.isUnresolved(nic)) checks.fail(prop, nic, ONE_TOKEN_EACH);
    const remedy = 'Use the name, MAC address or ID of an interface.';
    const name = withCanonicalMac(checks.matches(`${prop}.name`, nic.name, /^[\w.:-]+$/, remedy));
    if (names.has(name)) checks.fail(`${prop}.name`, name, 'List each interface once.');
    names.add(name);
    checkAddresses(checks, prop, nic);
    return { name, subnet_cidr: asText(nic.subnetCidr), ip_address: asText(nic.ipAddress) };
  });
}

/** The provider finds these mistakes only after it has allocated the machine. */
function checkAddresses(checks: Checks, prop: string, nic: MaasNetworkInterface): void {
  const { subnetCidr, ipAddress } = nic;
  if (subnetCidr === undefined) {
    if (ipAddress === undefined) return;
    return checks.fail(`${prop}.subnetCidr`, subnetCidr, 'An ipAddress needs its subnet.');
  }
  const subnet = isDeferred(subnetCidr) ? undefined : parseSubnet(checks, prop, subnetCidr);
  if (ipAddress === undefined || isDeferred(ipAddress)) return;
  const family = familyOf(ipAddress);
  if (!family || subnet?.check(ipAddress, family) === false) {
    const place = subnet ? subnetCidr : 'the subnet';
    checks.fail(`${prop}.ipAddress`, ipAddress, `Use an IP address in ${place}.`);
  }
}

function parseSubnet(checks: Checks, prop: string, cidr: string): BlockList {
  const [, network = '', length] = /^(.+)\/(\d+)$/.exec(cidr) ?? [];
  const family = familyOf(network);
  if (!family || Number(length) > (family === 'ipv4' ? 32 : 128)) {
    checks.fail(`${prop}.subnetCidr`, cidr, 'Use a range such as "10.20.0.0/24".');
  }
  const subnet = new BlockList();
  subnet.addSubnet(network, Number(length), family);
  return subnet;
}

function familyOf(address: string): 'ipv4' | 'ipv6' | undefined {
  const version = isIP(address);
  if (version === 0) return undefined;
  return version === 4 ? 'ipv4' : 'ipv6';
}
