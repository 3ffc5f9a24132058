import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { type Command, ownEnvironment } from './invocation';
import { reattachment, withReattachments } from './reattach';

export interface Probe {
  /** Whether the engine went to the socket that the variable named. */
  readonly reattaches: boolean;
  /** The providers in the user's `dev_overrides`, as the engine abbreviates them. */
  readonly overridden: readonly string[];
}

const SOURCE = 'safe-order.invalid/gate/probe';
const CONFIGURATION = {
  terraform: { required_providers: { probe: { source: SOURCE } } },
  resource: { probe_resource: { probe: {} } },
};
const OVERRIDES = /development overrides are set in the CLI configuration:((?:\\n - .*?)+)\\n\\n/;

/**
 * Asks the engine itself, by having it validate a module of one made-up provider. That covers every
 * version and every place for a CLI configuration.
 */
export async function probeEngine(
  engine: Pick<Command, 'executable' | 'env'>,
  runFolder: string,
): Promise<Probe> {
  const folder = join(runFolder, 'probe');
  const socket = join(folder, 'socket');
  mkdirSync(folder);
  writeFileSync(join(folder, 'main.tf.json'), JSON.stringify(CONFIGURATION));

  let reattaches = false;
  const server = createServer((connection) => {
    reattaches = true;
    connection.destroy();
  });
  await once(server.listen(socket), 'listening');

  const env = withReattachments(engine.env, { [SOURCE]: reattachment(socket, 5) });
  const options = { env: ownEnvironment(env, 'TF_DATA_DIR', 'TF_WORKSPACE', 'TF_ENCRYPTION') };
  const report = await new Promise<string>((resolve) => {
    const args = [`-chdir=${folder}`, 'validate', '-json'];
    execFile(engine.executable, args, options, (_, stdout) => {
      resolve(stdout);
    }).stdin?.end();
  });
  server.close();

  const lines = OVERRIDES.exec(report)?.[1] ?? '';
  const overridden = Array.from(lines.matchAll(/\\n - (\S+) in /g), ([, source = '']) => source);
  return { reattaches, overridden };
}
