import { chain, many, numbered } from '../case';
import type { Case } from '../case';

const access = {
  'github_team.team': { name: 'Release Managers' },
  'github_team_repository.access': { repository: 'shop', team_id: '@team' },
};
const file = { repository: 'shop', branch: 'main' };

export const github: Case[] = [
  {
    rule: 'github-repository-before-settings',
    title: 'access to a repository that is named as text',
    stack: { 'github_repository.shop': { name: 'Shop' }, ...access },
    repair: ['access -> shop'],
    nearMisses: {
      'a reference': { access: { repository: '@shop.name' } },
      'another repository': { access: { repository: 'blog' } },
    },
  },
  {
    rule: 'github-access-before-reviewers',
    title: 'reviewers of an environment',
    stack: {
      ...access,
      'github_repository_environment.live': { repository: 'shop', reviewers: { teams: ['@team'] } },
    },
    repair: ['live -> access'],
    nearMisses: { 'access for another team': { access: { team_id: 'interns' } } },
  },
  {
    rule: 'github-access-before-reviewers',
    title: 'a team that may push, by its slug',
    stack: {
      ...access,
      'github_branch_protection.main': {
        repository_id: 'shop',
        restrict_pushes: { push_allowances: ['acme/release-managers'] },
      },
    },
    repair: ['main -> access'],
    nearMisses: { 'access to another repository': { access: { repository: 'blog' } } },
  },
  {
    rule: 'github-files-on-one-branch',
    title: 'files with parallel requests',
    stack: {
      'provider.github': { parallel_requests: true },
      ...many(2, 'github_repository_file', file),
    },
    repair: chain(numbered(2)),
    nearMisses: {
      'one request at a time': { 'provider.github': { parallel_requests: false } },
      'another branch': { n01: { branch: 'next' } },
    },
  },
  {
    rule: 'github-files-on-one-branch',
    title: 'files that each create their branch',
    stack: many(2, 'github_repository_file', { ...file, autocreate_branch: true }),
    repair: chain(numbered(2)),
    nearMisses: { 'another repository': { n01: { repository: 'blog' } } },
  },
];
