import type { Resource } from '../../../hazards/resource';
import { keepsApart, mustFollow, needsTimeout, type Rule, takesTurns } from '../../../hazards/rule';
import { isSymbolic } from '../../../terraform/symbols';
import { needsGrant } from '../../shared/grants';
import { access, ANYWHERE } from '../shared/grants';
import { accessToItems, USE_KEYS, vaultGrants } from '../shared/vaults';
import { interfaceAssociations, interfaceSecurityGroup } from '../shared/networks';
import { inTurns } from '../../shared/remedies';
import { ONLY_ON_DESTROY } from '../../shared/notes';
import { azurerm } from '../../shared/reports';
import { byId, each, is, onlyIf } from '../../shared/selectors';
import { MACHINES, SCALE_SETS } from '../shared/types';

const BACKEND_POOLS = 'network_interface.ip_configuration.load_balancer_backend_address_pool_ids';

const machine = byId('virtual_machine_id');
const extensions = { azurerm_virtual_machine_extension: machine };
const commands = { azurerm_virtual_machine_run_command: machine };
const disks = { azurerm_virtual_machine_data_disk_attachment: machine };

/** A machine has one extension of a name, so a loop of unknown length with a fixed one runs once at most. */
function canBeSeveral([first, ...others]: readonly Resource[]): boolean {
  const name = first?.instance.repetition ? first.text('name') : undefined;
  return others.length > 0 || name === undefined || isSymbolic(name);
}

function usesDisks(extension: Resource): boolean {
  return /sql|diskencryption/i.test(extension.text('type') ?? '');
}

/** Agents that monitor a machine or sign users in run none. */
function mayRunScript(extension: Resource): boolean {
  const type = extension.text('type');
  return (
    !usesDisks(extension) && (type === undefined || isSymbolic(type) || /script|dsc/i.test(type))
  );
}

/** A set's own identity serves its key alone. A user-assigned one may have rights on other vaults too. */
function accessOfEncryptionSet(...paths: string[]) {
  return (resource: Resource) =>
    byId(...paths)(resource).flatMap((id) => {
      const set = resource.inventory.find('azurerm_disk_encryption_set', id);
      const own = access([id], [ANYWHERE]);
      if (set?.block.kind !== 'resource') return own;
      const key = set.text('key_vault_key_id') ?? ANYWHERE;
      return [...own, ...accessToItems(set, set.texts('identity.identity_ids'), [key])];
    });
}

export const computeRules: readonly Rule[] = [
  {
    id: 'data-disks-before-vm-extensions',
    severity: 'warning',
    cause:
      'Scripts and the SQL Server storage setup refer only to the machine, so they can start before its data disks are there.',
    remedy: "Add the machine's disk attachments to depends_on.",
    reports: [
      'Azure/terraform-azurerm-avm-res-compute-virtualmachine#26',
      'Azure/terraform-azurerm-virtual-machine#33',
      'aztfmod/terraform-azurerm-caf#707',
      ...azurerm(19115),
    ],
    checks: [
      mustFollow({
        dependents: {
          azurerm_virtual_machine_extension: onlyIf(usesDisks, machine),
          azurerm_mssql_virtual_machine: machine,
        },
        prerequisites: disks,
        reverseIsSafe: true,
      }),
      mustFollow({
        dependents: { azurerm_virtual_machine_extension: onlyIf(mayRunScript, machine) },
        prerequisites: disks,
        reverseIsSafe: true,
        note: 'This matters only if the script uses those disks.',
      }),
    ],
  },
  {
    id: 'vm-concurrent-writes',
    severity: 'warning',
    cause:
      'A virtual machine rejects or preempts overlapping writes. The provider makes disk attachments take turns, but not extensions or run commands.',
    error: 'ConflictingConcurrentWriteNotAllowed',
    otherErrors: ['OperationPreempted', 'preempted by a more recent operation'],
    retryOn: ['ConflictingConcurrentWriteNotAllowed'],
    remedy: `${inTurns("the machine's extensions")} The first follows its disk attachments and run commands.`,
    reports: [
      'Azure-Samples/azuresandbox#553',
      'Azure/azure-rest-api-specs#22434',
      ...azurerm(6025, 6082),
    ],
    checks: [
      takesTurns({ members: extensions, when: canBeSeveral }),
      keepsApart({ later: extensions, earlier: { ...disks, ...commands } }),
    ],
  },
  {
    id: 'vm-script-timeout',
    severity: 'warning',
    cause: 'Azure lets a script run for 90 minutes, and the provider stops waiting after 30.',
    error: 'context deadline exceeded',
    remedy:
      'For a script that can run for more than half an hour, allow 95 minutes to create and update.',
    precaution: true,
    reports: [...azurerm(1655, 8037, 27428), 'aztfmod/terraform-azurerm-caf#1277'],
    checks: [
      needsTimeout({
        resources: {
          azurerm_virtual_machine_extension: is(
            'type',
            'CustomScript',
            'CustomScriptExtension',
            'DSC',
          ),
          azurerm_virtual_machine_run_command: true,
        },
        timeouts: { create: '95m', update: '95m' },
      }),
    ],
  },
  {
    id: 'nic-associations-before-vm',
    severity: 'warning',
    cause:
      "On destroy, Terraform removes an interface's associations while it deletes the machine, and Azure refuses to update a machine that is going away.",
    error: "Operation 'startTenantUpdate' is not allowed on VM",
    otherErrors: ['since the VM is marked for deletion', 'NicInUse'],
    remedy: "Add the associations of its network interfaces to the machine's depends_on.",
    reports: [
      ...azurerm(4330, 20057, 9412, 6669),
      'openshift/installer#2353',
      'hashicorp/terraform-azurerm-terraform-enterprise#78',
    ],
    checks: [
      keepsApart({
        later: each([...MACHINES, 'azurerm_virtual_machine'], 'network_interface_ids'),
        earlier: { ...interfaceAssociations, ...interfaceSecurityGroup },
        note: ONLY_ON_DESTROY,
      }),
    ],
  },
  {
    id: 'lb-rule-before-scale-set',
    severity: 'error',
    cause:
      'A scale set can use a health probe only while a load balancer rule does, so the rule must be created before it and removed after it.',
    error: 'CannotRemoveRuleUsedByProbeUsedByVMSS',
    otherErrors: ['CannotUseInactiveHealthProbe', 'LoadBalancerProbeInUseByVirtualMachineScaleSet'],
    remedy: "Add the rules that use its probe or its backend pools to the scale set's depends_on.",
    reports: [...azurerm(4398, 4769, 9076), 'pulumi/pulumi-azure#926'],
    checks: [
      mustFollow({
        dependents: each(SCALE_SETS, 'health_probe_id'),
        prerequisites: { azurerm_lb_rule: 'probe_id' },
      }),
      keepsApart({
        inOrder: true,
        later: each(
          [...SCALE_SETS, 'azurerm_orchestrated_virtual_machine_scale_set'],
          BACKEND_POOLS,
        ),
        earlier: { azurerm_lb_rule: 'backend_address_pool_ids' },
        note: ONLY_ON_DESTROY,
      }),
    ],
  },
  {
    id: 'disk-encryption-set-grant',
    severity: 'error',
    cause:
      'A disk encryption set gets access to its key only after it is created, which is also when the disks that use it start.',
    error: 'KeyVaultAccessForbidden',
    otherErrors: ['Unable to access key vault resource'],
    remedy: "Add the set's grant on the vault to the depends_on of whatever uses the set.",
    reports: azurerm(9177, 17573, 20995),
    checks: [
      needsGrant(
        {
          ...each(
            ['azurerm_managed_disk', 'azurerm_kubernetes_cluster'],
            accessOfEncryptionSet('disk_encryption_set_id'),
          ),
          ...each(
            [...MACHINES, ...SCALE_SETS],
            accessOfEncryptionSet(
              'os_disk.disk_encryption_set_id',
              'os_disk.secure_vm_disk_encryption_set_id',
            ),
          ),
        },
        vaultGrants(USE_KEYS),
      ),
    ],
  },
];
