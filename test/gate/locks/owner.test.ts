import { ownerOf } from '../../../lib/gate/locks/owner';

test.each([
  [
    { GITHUB_SERVER_URL: 'https://git.example', GITHUB_REPOSITORY: 'a/b', GITHUB_RUN_ID: '7' },
    'https://git.example/a/b/actions/runs/7',
  ],
  [
    {
      SYSTEM_COLLECTIONURI: 'https://ado.example/a/',
      SYSTEM_TEAMPROJECTID: 'b',
      BUILD_BUILDID: '7',
    },
    'https://ado.example/a/b/_build/results?buildId=7',
  ],
  [{ BUILD_URL: 'https://me:hunter2@ci.example/job/7/' }, 'https://ci.example/job/7/'],
])('an apply names its Terragrunt unit and its job (%#)', (env, job) => {
  expect(ownerOf('/live/prod/.terragrunt-cache/a/b/aks', env)).toMatchObject({
    folder: '/live/prod',
    job,
  });
});
