// How an apply introduces itself to those who wait for it.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import type { Owner } from './entry';

/** Terragrunt runs a unit in a copy below the unit's own folder. */
const TERRAGRUNT_COPY = /\/\.terragrunt-cache\/.*/;

export function ownerOf(folder: string, env: NodeJS.ProcessEnv): Owner {
  return {
    id: randomUUID(),
    folder: resolve(folder).replace(TERRAGRUNT_COPY, ''),
    host: hostname(),
    pid: process.pid,
    job: jobUrl(env)?.replace(/\/\/[^/]*@/, '//'),
  };
}

export function describeOwner({ folder, host, pid, job }: Owner): string {
  return `${folder} on ${host}, ${job ?? `process ${pid}`}`;
}

function jobUrl(env: NodeJS.ProcessEnv): string | undefined {
  const { GITHUB_SERVER_URL: github, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: run } = env;
  if (github && repository && run) return `${github}/${repository}/actions/runs/${run}`;
  const { SYSTEM_COLLECTIONURI: azure, SYSTEM_TEAMPROJECTID: project, BUILD_BUILDID: build } = env;
  if (azure && project && build) return `${azure}${project}/_build/results?buildId=${build}`;
  // GitLab, Buildkite, CircleCI and Jenkins.
  return [env.CI_JOB_URL, env.BUILDKITE_BUILD_URL, env.CIRCLE_BUILD_URL, env.BUILD_URL].find(
    Boolean,
  );
}
