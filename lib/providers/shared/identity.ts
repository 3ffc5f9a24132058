import { ANY_REALM, type Identity } from '../../hazards/provider';

/** For a provider whose names mind their letter case, and are unique where these settings point. */
export function uniqueWithin(...settings: string[]): Identity {
  return {
    computed: () => undefined,
    parentOf: (selected, resource) => ({
      key: selected,
      name: selected,
      realm: settings.map((name) => resource.setting(name) ?? ANY_REALM),
    }),
  };
}
