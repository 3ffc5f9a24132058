import { append } from '../../terraform/collections';
import { oncePer } from '../../terraform/memoized';
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import type { Selector, ParentSources } from '../../hazards/rule';
import { isSymbolic, textBefore } from '../../terraform/symbols';

// Which machines a MAAS resource means. Two stacks may serve two MAAS servers and use the same
// names, so a name reaches into another stack only when nothing in its own stack answers to it.

const MACHINE_TYPES = ['maas_machine', 'maas_vm_host_machine'];
const ANY = '*';

/** A host name is unique in MAAS whatever its domain. */
const machineKey = (identifier: string) => `machine ${textBefore('.', identifier).toLowerCase()}`;
const placeKey = (pool: string, zone: string) => `pool ${pool} in zone ${zone}`;
const ownKey = (machine: Resource) => machineKey(machine.id);
const tagKey = (name: string) => `tag ${name}`;
const known = (value?: string) => (value === undefined || isSymbolic(value) ? ANY : value);

function indexBy(resources: readonly Resource[], keysOf: (resource: Resource) => string[]) {
  const index = new Map<string, Resource[]>();
  for (const resource of resources)
    for (const key of keysOf(resource)) append(index, key, resource);
  return index;
}

const machinesOf = (inventory: Inventory) =>
  MACHINE_TYPES.flatMap((type) => inventory.resources(type));
const namesOf = (machine: Resource) => [machine.id, machine.attribute('hostname')].map(machineKey);

const machinesByName = oncePer((stack: Inventory) => indexBy(machinesOf(stack), namesOf));
const lookupsByName = oncePer((stack: Inventory) =>
  indexBy(stack.resources('data.maas_machine'), namesOf),
);
const machinesByPlace = oncePer((stack: Inventory) => indexBy(machinesOf(stack), placesOf));
const tagsByName = oncePer((stack: Inventory) =>
  indexBy(stack.resources('maas_tag'), (tag) => [tag.attribute('name'), tag.id]),
);

/** The `maas_vm_host` of this stack on which a virtual machine is composed. */
export function hostOf(virtualMachine: Resource): Resource | undefined {
  const identifier = virtualMachine.text('vm_host');
  return virtualMachine.inventory
    .resources('maas_vm_host')
    .find((host) => identifier === host.id || identifier === host.attribute('name'));
}

/** The constraints that a machine meets. An unknown pool or zone is `?`, and could be any. */
function placesOf(machine: Resource): string[] {
  const values = (argument: string) => {
    const inherited = machine.type === 'maas_machine' ? 'default' : hostOf(machine)?.text(argument);
    const value = known(machine.text(argument) ?? inherited);
    return [ANY, value === ANY ? '?' : value];
  };
  return values('pool').flatMap((pool) => values('zone').map((zone) => placeKey(pool, zone)));
}

/** The machine with a system ID, host name or FQDN. */
function identified(inventory: Inventory, identifier: string): string[] {
  const key = machineKey(identifier);
  const names = lookupsByName(inventory).get(key)?.flatMap(namesOf) ?? [key];
  const declared = names.flatMap((name) => machinesByName(inventory).get(name) ?? []);
  return declared.length > 0 ? declared.map(ownKey) : names;
}

/** Selects the machines that the arguments at a path name. */
export function machinesAt(path: string): (resource: Resource) => string[] {
  return (resource) =>
    resource.texts(path).flatMap((identifier) => identified(resource.inventory, identifier));
}

/** The machine that an instance asks for by system ID or host name, if it does. */
export function pinnedMachine(instance: Resource): string[] | undefined {
  const identifier =
    instance.text('allocate_params.system_id') ?? instance.text('allocate_params.hostname');
  return identifier === undefined ? undefined : identified(instance.inventory, identifier);
}

/** Every machine that MAAS could allocate to an instance. */
export function candidateMachines(instance: Resource): string[] {
  const pinned = pinnedMachine(instance);
  if (pinned) return pinned;

  const pool = known(instance.text('allocate_params.pool'));
  const zone = known(instance.text('allocate_params.zone'));
  const orUnknown = (value: string) => (value === ANY ? [ANY] : [value, '?']);
  const declared = orUnknown(pool)
    .flatMap((inPool) => orUnknown(zone).map((inZone) => placeKey(inPool, inZone)))
    .flatMap((place) => machinesByPlace(instance.inventory).get(place) ?? []);
  if (declared.length === 0) return pool === ANY && zone === ANY ? [] : [placeKey(pool, zone)];

  const tagged = requiredTags(instance).flatMap(onlyMachinesWith);
  return declared.map(ownKey).filter((key) => tagged.every((machines) => machines.has(key)));
}

function requiredTags(instance: Resource): Resource[] {
  const tags = tagsByName(instance.inventory);
  return instance.texts('allocate_params.tags').flatMap((name) => tags.get(name) ?? []);
}

/** A tag that lists machines is removed from all others. Nothing when the list is not known. */
function onlyMachinesWith(tag: Resource): ReadonlySet<string>[] {
  const machines = machinesAt('machines')(tag);
  const isKnown = (key: string) => !isSymbolic(key) || machinesByName(tag.inventory).has(key);
  return machines.length > 0 && machines.every(isKnown) ? [new Set(machines)] : [];
}

/** Selects the tags that an instance is allocated by. They meet `declaredTag`. */
export const allocationTags: Selector = (instance) =>
  instance
    .texts('allocate_params.tags')
    .flatMap(
      (name) =>
        tagsByName(instance.inventory)
          .get(name)
          ?.map(({ id }) => id) ?? [name],
    )
    .map(tagKey);

export const declaredTag: Selector = (tag) => [tag.id, tag.attribute('name')].map(tagKey);

/** The resources that make machines, under every key by which others may mean them. */
export const declaredMachines: ParentSources = Object.fromEntries(
  MACHINE_TYPES.map((type) => [
    type,
    (machine: Resource) => [...namesOf(machine), ...placesOf(machine)],
  ]),
);

/** The resources that set up a machine's network and storage. */
export const machineConfiguration: ParentSources = Object.fromEntries(
  [
    'maas_block_device',
    'maas_logical_volume',
    'maas_network_interface_bond',
    'maas_network_interface_bridge',
    'maas_network_interface_link',
    'maas_network_interface_physical',
    'maas_network_interface_vlan',
    'maas_raid',
    'maas_volume_group',
  ].map((type) => [type, machinesAt('machine')]),
);
