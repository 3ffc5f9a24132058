import { FluxExtension, type FluxExtensionProps } from '../../../lib';
import {
  aksClusterId,
  declareAksCluster,
  EXTENSION,
  extensionId,
  FLUX_CONFIGURATION,
  PLATFORM,
} from '../../support';
import { faultsAmong, renamings, type Renamable, type Subject } from './subject';

interface Configuration {
  key: string;
  name?: string;
  renamedFrom?: string;
  continuousReconciliationEnabled?: boolean;
}

interface Code extends Renamable {
  props: Omit<FluxExtensionProps, 'cluster'>;
  configurations: Configuration[];
  /** The stack manages the cluster, which another value replaces. */
  dnsPrefix?: string;
  /** The extension takes over a live one of another name. */
  imports?: boolean;
}

const extension =
  (props: (step: number, old: Code['props']) => Code['props']) => (code: Code, step: number) =>
    Object.assign(code.props, props(step, code.props));
const first =
  (props: (step: number, old: Configuration) => Partial<Configuration>) =>
  (code: Code, step: number) =>
    code.configurations[0] &&
    Object.assign(code.configurations[0], props(step, code.configurations[0]));

const legacyId = (cluster: string) => extensionId(aksClusterId(cluster), 'legacy');

export const flux: Subject<Code> = {
  title: 'Flux',
  starts: {
    default: {
      id: 'flux',
      props: {},
      configurations: [{ key: 'base', name: 'base' }],
      dnsPrefix: 'first',
    },
    unnamed: { id: 'flux', props: {}, configurations: [{ key: 'base' }], dnsPrefix: 'first' },
    'imported, alone': { id: 'flux', props: {}, configurations: [], imports: true },
  },
  edits: {
    ...renamings,
    nothing: () => undefined,
    name: extension((step) => ({ name: `gitops${step}` })),
    version: extension((step) => ({ version: `1.${step}.0` })),
    releaseTrain: extension(() => ({ releaseTrain: 'Preview' })),
    releaseNamespace: extension((step) => ({ releaseNamespace: `flux${step}` })),
    targetNamespace: extension((step) => ({ targetNamespace: `shop${step}` })),
    configurationSettings: extension((step) => ({ configurationSettings: { step: `${step}` } })),
    configurationProtectedSettings: extension((step) => ({
      configurationProtectedSettings: { step: `${step}` },
    })),
    forceDeleteAfter: extension((step) => ({ forceDeleteAfter: `${step}m` })),
    waitUntilIdle: extension((_, old) => ({ waitUntilIdle: !old.waitUntilIdle })),
    timeouts: extension((step) => ({ timeouts: { delete: `${step}h` } })),
    'key with renamedFrom': first((step, old) => ({ key: `moved${step}`, renamedFrom: old.key })),
    'new key': first((step) => ({ key: `other${step}` })),
    'update a configuration': first((_, old) => ({
      continuousReconciliationEnabled: old.continuousReconciliationEnabled === false,
    })),
    add: ({ configurations }, step) => configurations.push({ key: `more${step}` }),
    'replace the cluster': (code, step) => (code.dnsPrefix &&= `next${step}`),
  },
  settle(code) {
    for (const each of [code, ...code.configurations]) delete each.renamedFrom;
    delete code.imports;
  },

  seed({ name, arm }, { imports }) {
    if (!imports) return;
    arm.seed(aksClusterId(name));
    arm.seed(legacyId(name), { properties: { extensionType: 'microsoft.flux' } });
  },

  declare(stack, { name }, { id, renamedFrom, props, configurations, dnsPrefix, imports }) {
    const installed = new FluxExtension(stack, `${name}-${id}`, {
      ...props,
      cluster: dnsPrefix
        ? declareAksCluster(stack, name, { dnsPrefix })
        : { id: aksClusterId(name) },
      importId: imports ? legacyId(name) : undefined,
      renamedFrom: renamedFrom && `${name}-${renamedFrom}`,
    });
    for (const { key, ...options } of configurations)
      installed.addConfiguration(key, { ...PLATFORM, ...options });
  },

  watch: ({ name, arm }, before) => ({
    faults(after) {
      const parent = aksClusterId(name);
      const countOf = (type: string) => arm.store.list(`${parent}/providers/${type}`).length;
      const deletes = arm.history({ parent, kind: 'delete' });
      return faultsAmong({
        [`unasked: ${deletes}`]: deletes.length > 0 && after.dnsPrefix === before.dnsPrefix,
        'Flux is missing': countOf(EXTENSION) !== 1,
        'a configuration is missing': countOf(FLUX_CONFIGURATION) !== after.configurations.length,
      });
    },
  }),
};
