import { EQUIVALENTS } from './equivalents';

const RESOURCE_ID = /\/subscriptions\/[^\s"'\\?]+/gi;

/** azurerm's names for the types whose errors quote only their parent's ID. */
const NAMES_IN_ERRORS = [
  ['Scoped Extension', 'azurerm_kubernetes_cluster_extension'],
  ['Scoped Flux Configuration', 'azurerm_kubernetes_flux_configuration'],
] as const;

export function typeNamedIn(message: string): string | undefined {
  return NAMES_IN_ERRORS.find(([name]) => message.includes(name))?.[1];
}

/** The kind, such as `Network/virtualNetworks/subnets`, of each ID or URL in an error. */
export function kindsNamedIn(message: string): string[] {
  return (message.match(RESOURCE_ID) ?? []).flatMap((id) => {
    const segments = id
      .split(/\/providers\/microsoft\./i)
      .slice(1)
      .at(-1)
      ?.split('/');
    return segments?.filter((_, at) => at === 0 || at % 2 === 1).join('/') ?? [];
  });
}

/** The azurerm type that the rules know a kind by. */
export function typeOfKind(kind: string): string | undefined {
  const isIt = ([name]: [string, unknown]) => name.toLowerCase() === kind.toLowerCase();
  return Object.entries(EQUIVALENTS).find(isIt)?.[1].type;
}
