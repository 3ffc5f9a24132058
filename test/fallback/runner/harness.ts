// Starts the bundled runner as Terraform would, in an environment that holds nothing real.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { variableFor } from '../../../lib/fallback/runner/contract';
import type { ArmRequest, Reply } from '../../support/arm/server';
import { ArmStandIn } from '../../support/arm/stand-in';
import type { Environment } from '../../support/terraform/process';

const RUNNER = join(__dirname, '../../../dist/runner/main.mjs');

export interface Job {
  readonly task: string;
  readonly inputs: Record<string, string | object>;
}

export function start({ task, inputs }: Job, env: Environment = {}) {
  const variables = Object.entries({ timeout: '2m', retry_delay: '20ms', ...inputs }).map(
    ([name, value]) => [
      variableFor(name),
      typeof value === 'string' ? value : JSON.stringify(value),
    ],
  );
  const child = spawn(process.execPath, [RUNNER, task], {
    env: { ...Object.fromEntries(variables), ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const result = once(child, 'close').then(([code]) => ({ code, output }));
  return { child, result };
}

/** Runs an Azure task against a stand-in, and checks that it printed no credential. */
export async function run(arm: ArmStandIn, job: Job, env: Environment = {}) {
  const result = await start(job, { ...arm.env, ...env }).result;
  for (const secret of [...arm.signIn.tokens, arm.env.ARM_CLIENT_SECRET]) {
    expect(result.output).not.toContain(secret);
  }
  return result;
}

/** The body of a test that gets a stand-in of its own. */
export function withArm<Args extends unknown[]>(
  body: (arm: ArmStandIn, ...args: Args) => Promise<void>,
) {
  return async (...args: Args) => {
    const arm = await ArmStandIn.start({ duration: 30 });
    try {
      await body(arm, ...args);
    } finally {
      await arm.close();
    }
  };
}

/** Whether Resource Manager is asked, and not the metadata or the sign-in. */
export const isManagement = ({ path }: ArmRequest) => /^\/(subscriptions|operations)\//.test(path);

export const writesOf = (arm: ArmStandIn) =>
  arm.requests.filter((request) => isManagement(request) && request.method !== 'GET');

/** Spares a test the second that the stand-in asks for between polls. */
export function skipPollingPauses(arm: ArmStandIn): void {
  arm.intercept(async (_request, next): Promise<Reply> => {
    const reply = await next();
    if (typeof reply === 'string' || !reply.headers?.['Retry-After']) return reply;
    return { ...reply, headers: { ...reply.headers, 'Retry-After': '0' } };
  });
}

export const success = { code: 0, output: expect.any(String) };

export function failure(message: RegExp) {
  return { code: 1, output: expect.stringMatching(message) };
}
