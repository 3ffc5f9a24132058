// The vocabulary of the files under cases/.
import type { JsonObject } from '../../lib/terraform/json';

/**
 * Bodies by address, with only the arguments that matter. Labels are unique within a stack, so that
 * `@label` can stand for a reference to a resource's ID and `@label.name` for any other attribute.
 */
export type Stack = Record<string, JsonObject>;

/** By label, arguments to set or `null` to remove the resource. By address, a resource to add. */
export type Change = Record<string, JsonObject | null>;

/** A stack that has a hazard. */
export interface Case {
  readonly rule: string;
  readonly title: string;
  readonly stack: Stack;
  /** The edits but for anchors: `later -> earlier`, or `label create 60m`. */
  readonly repair?: readonly string[];
  /** The labels in the findings that no edit removes. */
  readonly onlyReports?: readonly string[];
  /** The hazard is only a note, and this change makes it a finding. */
  readonly noteUnless?: Change;
  /** Each of these changes makes the stack safe. */
  readonly nearMisses: Record<string, Change>;
  /** What the stack needs beyond the providers that the tests install. */
  readonly needs?: 'azurerm 5' | 'azapi' | 'maas' | 'modules' | 'null' | 'another provider';
}

export function changed(stack: Stack, change: Change): Stack {
  const result = { ...stack };
  for (const [key, body] of Object.entries(change)) {
    const isNew = key.includes('.') || key === 'terraform';
    const address = isNew ? key : addressIn(stack, key);
    result[address] = { ...result[address], ...body };
  }
  const kept = Object.entries(result).filter(([address]) => change[labelOf(address)] !== null);
  return Object.fromEntries(kept);
}

export const labelOf = (address: string) => address.slice(address.lastIndexOf('.') + 1);

function addressIn(stack: Stack, label: string): string {
  const [address, ...others] = Object.keys(stack).filter((each) => labelOf(each) === label);
  if (!address || others.length > 0) throw new Error(`"${label}" is not the label of one block.`);
  return address;
}

/** The stack as a `.tf.json` file holds it. */
export function documentOf(stack: Stack) {
  const resolve = (key: string, value: unknown) => {
    if (key === 'depends_on') return (value as string[]).map((label) => addressIn(stack, label));
    if (typeof value !== 'string') return value ?? undefined;
    return value.replace(
      /(?<!\w)@(\w+)([\w.[\]]*)/g,
      (_, label, path) => `\${${addressIn(stack, label)}${path || '.id'}}`,
    );
  };
  const document = JSON.parse('{}');
  for (const [address, body] of Object.entries(stack)) {
    const isResource = !/^(terraform$|(data|module|variable|output|provider)\.)/.test(address);
    const path = `${isResource ? 'resource.' : ''}${address}`.split('.');
    const holder = path.reduce((parent, key) => (parent[key] ??= {}), document);
    Object.assign(holder, JSON.parse(JSON.stringify(body, resolve)));
  }
  return document;
}

export const azurerm = (version: string) => ({
  terraform: { required_providers: { azurerm: { source: 'hashicorp/azurerm', version } } },
});

export const inGroup = { resource_group_name: 'rg' };
export const named = (name: string) => ({ name, ...inGroup });
export const after = (...labels: string[]) => ({ depends_on: labels });
/** Puts a resource into a second provider process. */
export const aliased = { provider: 'azurerm.other' };

/** A literal ID, such as `idOf('Network/virtualNetworks/hub')`. */
export const idOf = (path: string) =>
  `/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.${path}`;

/** The labels `n01`, `n02` and so on. */
export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `n${String(index + 1).padStart(2, '0')}`);

export const many = (count: number, type: string, body: JsonObject): Stack =>
  Object.fromEntries(numbered(count).map((label) => [`${type}.${label}`, body]));

export const chain = (labels: readonly string[]) =>
  labels.slice(1).map((label, index) => `${label} -> ${labels[index]}`);

/** A queue at the provider's lock that is just too long for its timeout, and so safe with one less. */
export function longQueue(
  rule: string,
  count: number,
  type: string,
  body: JsonObject,
  rest: Stack = {},
): Case {
  const labels = numbered(count);
  const patient = labels.map((label) => [label, { timeouts: { create: '3h' } }]);
  return {
    rule,
    title: `${count} of ${type} wait for one lock`,
    stack: { ...rest, ...many(count, type, body) },
    repair: chain(labels),
    nearMisses: {
      'a queue that is shorter by one': { n01: null },
      'timeouts that cover the queue': Object.fromEntries(patient),
    },
  };
}

// Parts that many stacks have.

export const network = (label: string): Stack => ({
  [`azurerm_virtual_network.${label}`]: named(label),
});

export const subnet = (label: string, networkLabel = 'net'): Stack => ({
  ...network(networkLabel),
  [`azurerm_subnet.${label}`]: { ...named(label), virtual_network_name: `@${networkLabel}.name` },
});

export const endpoint = (label: string, target: string, more: JsonObject = {}): Stack => ({
  [`azurerm_private_endpoint.${label}`]: {
    private_service_connection: { private_connection_resource_id: target },
    ...more,
  },
});

export const role = (label: string, name: string, principal: string, scope: string): Stack => ({
  [`azurerm_role_assignment.${label}`]: {
    role_definition_name: name,
    principal_id: principal,
    scope,
  },
});

export const deployer: Stack = { 'data.azurerm_client_config.me': {} };
export const identity: Stack = { 'azurerm_user_assigned_identity.identity': named('identity') };
export const ownIdentity = { identity: { type: 'SystemAssigned' } };
export const principalOf = (label: string) => `@${label}.identity[0].principal_id`;
export const SOMEBODY_ELSE = '99999999-9999-9999-9999-999999999999';
