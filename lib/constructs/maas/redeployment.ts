// The provider wipes a server for a change to any of its blocks. An adopted server's blocks differ
// from its code for good, so they are ignored, and the code is compared with the previous apply's.
import type { TerraformResource } from 'cdktf';
import { evaluated, exactText, expression } from '../../fallback/terraform-text';
import { isObserved } from '../../ordering/observers';
import { addressOf } from '../../ordering/stack-reader';
import { type Condition, ignoreChanges, keepLifecycle, replaceWith } from '../shared/lifecycle';
import { ParentSignal, outputOf } from '../shared/parent-signal';
import { referredResource } from '../shared/parent';
import { StoredValue } from '../shared/stored-value';
import type { Arguments } from './binding';
import { type Deployment, deployDigest, interfacesDigest, storedDigests } from './digests';
import { MACHINE_TYPE } from './maas-machine';

export interface RedeploymentProps {
  readonly deployment: Deployment;
  /** The system ID or host name of its machine, unless MAAS picks one. */
  readonly machineId?: string;
  /** Has every change recorded, and none acted on. */
  readonly keepsDeployment: boolean;
}

const BLOCKS = ['allocate_params', 'deploy_params', 'network_interfaces'];

/** Redeploys a server when `deploy` changes, and stops a plan that would wipe it for anything else. */
export function guardDeployment(instance: TerraformResource, props: RedeploymentProps): void {
  const { deployment, machineId = '', keepsDeployment } = props;
  const overrides = Reflect.get(instance, 'rawOverrides') as Arguments;
  const machine = () => referredResource(instance, MACHINE_TYPE, machineId);
  const wanted = (): Facts => ({
    deploy: deployDigest(deployment, overrides),
    interfaces: interfacesDigest(deployment, overrides),
    // A machine of this stack keeps its ID under a new host name.
    machine: evaluated(machine() ? `\${${machine()}.id}` : machineId),
    managed: String(machine() !== undefined),
  });

  ignoreChanges(instance, BLOCKS);
  replaceWith(instance, machine);
  if (outputOf(instance, machineId) !== undefined) {
    const parent = { type: MACHINE_TYPE, attribute: machineId, computed: ['id'] };
    new ParentSignal(instance, parent).takeAlong(instance);
  }
  const trigger = new StoredValue(instance, '@deploy', () => ({ input: wanted().deploy }));
  // A server that an earlier release deployed has no record, and its code may have changed since.
  const deployed = () => (keepsDeployment ? {} : storedDigests(addressOf(instance)));
  // The ID is unknown in a plan that deploys the server, which renews the record.
  const record = new StoredValue(instance, '@deployed', () => ({
    input: expression`${{ ...wanted(), ...deployed() }}`,
    triggers_replace: instance.getStringAttribute('id'),
  }));
  if (keepsDeployment) return;

  // A server that a data source observes may wait for nothing more. The record stops that plan.
  keepLifecycle(instance, () =>
    isObserved(instance) ? {} : { replace_triggered_by: [`${addressOf(trigger)}.input`] },
  );
  keepLifecycle(record, () => ({
    ignore_changes: ['input'],
    postcondition: conditionsFor(instance, wanted()),
  }));
}

type Facts = Readonly<Record<'deploy' | 'interfaces' | 'machine' | 'managed', string>>;

function conditionsFor(instance: TerraformResource, wanted: Facts): Condition[] {
  const address = addressOf(instance);
  const stop = (condition: string, problem: string, firstStep: string): Condition => ({
    condition,
    error_message: exactText(
      `${instance.node.path}: ${problem} To keep the server, ${firstStep}apply once with ` +
        `keepDeployment: true. To deploy it anew, which wipes it, plan with -replace=${address}.`,
    ),
  });
  const conditions = [
    stop(
      expression`self.input.deploy == ${wanted.deploy}`,
      'deploy has changed, and a module or a data source depends on the server, or the library was upgraded in the same change.',
      '',
    ),
    stop(
      expression`self.input.interfaces == ${wanted.interfaces}`,
      'networkInterfaces has changed, and MAAS cannot change the interfaces of a deployed server.',
      'change them on the server itself and ',
    ),
  ];
  if (wanted.machine === '') return conditions;

  const names = ['id', 'hostname', 'fqdn'].map((name) => `lower(${address}.${name})`).join(', ');
  const isLiveName = expression`contains(${evaluated(`\${[${names}]}`)}, lower(${wanted.machine}))`;
  conditions.push(
    stop(
      expression`self.input.machine == ${wanted.machine} || try(${isLiveName}, false)`,
      'machine names another machine than the one that the server runs on.',
      'rename its machine in MAAS first, or ',
    ),
  );
  if (wanted.managed === 'true') return conditions;

  return conditions.concat(
    stop(
      '${self.input.managed == "false"}',
      `machine no longer refers to a ${MACHINE_TYPE} of this stack. If that is gone from the code, this plan deletes it, which wipes the server.`,
      `take the ${MACHINE_TYPE} out of the state with "terraform state rm", and `,
    ),
  );
}
