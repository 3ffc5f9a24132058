import { EQUIVALENTS } from './equivalents';

const RESOURCE_ID = /\/subscriptions\/[^\s"'\\?]+/gi;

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
