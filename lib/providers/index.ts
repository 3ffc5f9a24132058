import { Catalogue } from '../hazards/catalogue';
import type { Identity, Provider, Providers } from '../hazards/provider';
import type { Rule } from '../hazards/rule';
import { providerNameOf } from '../terraform/addresses';
import { auth0 } from './auth0';
import { aws } from './aws';
import { azure, azureConstructRules } from './azure';
import { azureIdentity } from './azure/identity';
import { azuread } from './azuread';
import { azuredevops } from './azuredevops';
import { consul } from './consul';
import { parentNamedByText } from './general/parent-named-by-text';
import { replacementMustCreateFirst } from './general/replacements';
import { github } from './github';
import { google } from './google';
import { grafana } from './grafana';
import { helm } from './helm';
import { keycloak } from './keycloak';
import { maas } from './maas';
import { maasConstructRules } from './maas/constructs';
import { okta } from './okta';
import { openstack } from './openstack';
import { postgresql } from './postgresql';
import { proxmox } from './proxmox';
import { vault } from './vault';
import { vsphere } from './vsphere';

export const knownProviders: readonly Provider[] = [
  auth0,
  aws,
  azure,
  azuread,
  azuredevops,
  consul,
  github,
  google,
  grafana,
  helm,
  keycloak,
  maas,
  okta,
  openstack,
  postgresql,
  proxmox,
  vault,
  vsphere,
];

const byName = new Map(
  knownProviders.flatMap((provider) => provider.names.map((name) => [name, provider])),
);

/** Any other provider's parents are compared as text, in any letter case. Azure's IDs stay Azure's. */
const ofOtherProviders: Identity = {
  computed: () => undefined,
  parentOf(selected, resource) {
    if (/\/subscriptions\//i.test(selected)) return azureIdentity.parentOf(selected, resource);
    const key = selected.toLowerCase();
    return { key, name: key, realm: [] };
  },
};

function identityOf(type: string): Identity {
  return byName.get(providerNameOf(type)) ?? ofOtherProviders;
}

export const providers: Providers = {
  computed: (type, attribute, from) => identityOf(type).computed(type, attribute, from),
  parentOf: (selected, resource) => identityOf(resource.type).parentOf(selected, resource),
  equivalents: Object.fromEntries(
    knownProviders.flatMap(({ equivalents = {} }) => Object.entries(equivalents)),
  ),
  safeguardsOf: (resource) => byName.get(providerNameOf(resource.type))?.safeguardsOf?.(resource),
  signInOf: (resource) => byName.get(providerNameOf(resource.type))?.signInOf?.(resource),
  enclosing: (id, type) => byName.get(providerNameOf(type))?.enclosing?.(id, type),
};

/** Kinds of hazard that no one provider owns. */
const general = { names: [], rules: [parentNamedByText, replacementMustCreateFirst] };

export const catalogue = new Catalogue([...knownProviders, general]);

/** Every hazard that `SafeOrdering` and `safe-order` look for. */
export const builtInRules: readonly Rule[] = catalogue.rules;

/** Those of them that hold, with no further call, on every parent with a resource of a construct. */
export const constructRules: readonly Rule[] = [...azureConstructRules, ...maasConstructRules];

export function isBuiltIn(rule: Rule): boolean {
  return builtInRules.includes(rule);
}
