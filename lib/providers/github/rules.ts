import type { Resource } from '../../hazards/resource';
import { mustFollow, type Rule, takesTurns } from '../../hazards/rule';
import { isFromInput, isSymbolic } from '../../terraform/symbols';
import { inTurns } from '../shared/remedies';
import { reportsIn } from '../shared/reports';
import { byId, each, is, onlyIf, pair } from '../shared/selectors';

const github = (...numbers: number[]) =>
  reportsIn('integrations/terraform-provider-github', ...numbers);

/** A team is also given as `owner/slug`. */
export function slugOf(team: string): string {
  const name = team.slice(team.lastIndexOf('/') + 1);
  return isSymbolic(name) ? name : name.toLowerCase().replace(/[^\w-]+/g, '-');
}

/** Selects the access of some teams to a repository. Those that inputs name are taken to be the same. */
function teamsOn(repository: string, ...teams: string[]) {
  return (resource: Resource) =>
    byId(...teams)(resource).map((team) =>
      pair(resource.text(repository), isFromInput(team) ? 'input' : slugOf(team)),
    );
}

/** The provider sends one request at a time unless it is told otherwise. */
function sendsInParallel(file: Resource): boolean {
  return file.setting('parallel_requests') === 'true' || file.setting('legacy_client') === 'false';
}

export const githubRules: readonly Rule[] = [
  {
    id: 'github-repository-before-settings',
    severity: 'error',
    cause: 'A setting that names its repository as text does not wait for the repository.',
    error: '404 Not Found',
    remedy: "Refer to the repository's name attribute, or add the repository to depends_on.",
    reports: github(147, 485, 577, 983),
    checks: [
      mustFollow({
        dependents: {
          ...each(
            [
              'github_actions_secret',
              'github_actions_variable',
              'github_branch',
              'github_branch_default',
              'github_branch_protection_v3',
              'github_issue_label',
              'github_issue_labels',
              'github_repository_collaborator',
              'github_repository_collaborators',
              'github_repository_deploy_key',
              'github_repository_environment',
              'github_repository_file',
              'github_repository_ruleset',
              'github_repository_webhook',
              'github_team_repository',
            ],
            'repository',
          ),
          github_branch_protection: 'repository_id',
        },
        prerequisites: { github_repository: 'name' },
      }),
    ],
  },
  {
    id: 'github-access-before-reviewers',
    severity: 'warning',
    cause:
      'GitHub drops a team that has no access to the repository yet, without an error, so the protection is weaker than declared until a second apply.',
    remedy: "Add the team's access to the depends_on of the environment or the protection.",
    reports: [...github(834, 1166), 'mineiros-io/terraform-github-repository#70'],
    checks: [
      mustFollow({
        dependents: {
          github_repository_environment: teamsOn('repository', 'reviewers.teams'),
          github_branch_protection_v3: teamsOn('repository', 'restrictions.teams'),
          // 6.0 renames the first of these to the second.
          github_branch_protection: teamsOn(
            'repository_id',
            'push_restrictions',
            'restrict_pushes.push_allowances',
          ),
        },
        prerequisites: {
          github_team_repository: teamsOn('repository', 'team_id'),
          github_repository_collaborators: teamsOn('repository', 'team.team_id'),
        },
      }),
    ],
  },
  {
    id: 'github-files-on-one-branch',
    severity: 'warning',
    cause:
      'Each file is a commit on the head of its branch, so files that are written in parallel, or that each create the branch, collide.',
    error: '409 is at',
    otherErrors: ['Reference already exists'],
    retryOn: ['409 is at'],
    remedy: `${inTurns('the files of one branch')} Or leave parallel_requests off, and create the branch with github_branch.`,
    reports: github(2909, 3456, 2438),
    checks: [
      takesTurns({
        members: {
          github_repository_file: onlyIf(
            (file) => sendsInParallel(file) || is('autocreate_branch', 'true')(file),
            (file) =>
              file.texts('repository').map((name) => `${name}:${file.text('branch') ?? ''}`),
          ),
        },
      }),
    ],
  },
];
