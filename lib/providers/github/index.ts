import { ANY_REALM, type Provider } from '../../hazards/provider';
import { githubRules, slugOf } from './rules';

/** Repositories and teams go by their names, in any letter case, within their owner. */
export const github: Provider = {
  names: ['github'],
  computed(type, attribute, from) {
    if (type === 'github_repository' && ['id', 'node_id'].includes(attribute))
      return from.argument('name');
    if (type !== 'github_team' || !['id', 'node_id', 'slug'].includes(attribute)) return undefined;
    const name = from.argument('slug') ?? from.argument('name');
    return name && slugOf(name);
  },
  parentOf: (selected, resource) => ({
    key: selected.toLowerCase(),
    name: selected,
    realm: [resource.setting('owner')?.toLowerCase() ?? ANY_REALM],
  }),
  rules: githubRules,
};
