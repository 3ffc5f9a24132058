import { Catalogue } from '../hazards/catalogue';
import type { Identity, Provider, Providers } from '../hazards/provider';
import type { Rule } from '../hazards/rule';
import { providerNameOf } from '../terraform/addresses';
import { aws } from './aws';
import { azure, azureConstructRules } from './azure';
import { format1Identity } from './azure/identity';
import { azuread } from './azuread';
import { github } from './github';
import { google } from './google';
import { maas } from './maas';
import { maasConstructRules } from './maas/constructs';
import { postgresql } from './postgresql';

export const knownProviders: readonly Provider[] = [
  aws,
  azure,
  azuread,
  github,
  google,
  maas,
  postgresql,
];

const byName = new Map(
  knownProviders.flatMap((provider) => provider.names.map((name) => [name, provider])),
);

/** Any other provider's parents are compared as the fallbacks' are, which name Azure's. */
function identityOf(type: string): Identity {
  return byName.get(providerNameOf(type)) ?? format1Identity;
}

export const providers: Providers = {
  computed: (type, attribute, from) => identityOf(type).computed(type, attribute, from),
  parentOf: (selected, resource) => identityOf(resource.type).parentOf(selected, resource),
  equivalents: Object.fromEntries(
    knownProviders.flatMap(({ equivalents = {} }) => Object.entries(equivalents)),
  ),
  safeguardsOf: (resource) => byName.get(providerNameOf(resource.type))?.safeguardsOf?.(resource),
  enclosing: (id, type) => byName.get(providerNameOf(type))?.enclosing?.(id, type),
  format1: format1Identity,
};

export const catalogue = new Catalogue(knownProviders);

/** Every hazard that `SafeOrdering` and `safe-order` look for. */
export const builtInRules: readonly Rule[] = catalogue.rules;

/** Those of them that hold, with no further call, on every parent with a resource of a construct. */
export const constructRules: readonly Rule[] = [...azureConstructRules, ...maasConstructRules];
