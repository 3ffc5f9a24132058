// A provisioner inherits the variable that leads to our sockets. An engine that it runs would use
// the outer apply's providers, with the outer credentials. So it is redirected, or else shut out.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from './invocation';
import { programsNamed } from './locate';
import { CAN_INSPECT, type EngineProcess } from './processes';
import { OURS, REATTACH, withReattachments } from './reattach';

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

const ENGINES = ['terraform', 'tofu'];

/** Whether a wrapper that is `given` one environment puts an engine ahead of all that was on its PATH. */
export function hidesStandIns(given: Environment, passedOn: Environment): boolean {
  const [PATH] = passedOn.PATH?.split(given.PATH ?? delimiter) ?? [];
  return ENGINES.some((name) => programsNamed(name, { PATH }).length > 0);
}

export class NestedEngines {
  private readonly bin: string;
  /** A link to the run folder. The engine reaches every socket through it. */
  private readonly door: string;

  /** @param areLikely is whether the configuration may have provisioners. */
  constructor(
    private readonly runFolder: string,
    private readonly areLikely: boolean,
  ) {
    this.bin = join(runFolder, 'bin');
    this.door = join(runFolder, 'door');
    this.admitOnly(undefined);
  }

  /** The path by which the engine finds a socket of the run folder. */
  pathTo(socketName: string): string {
    return join(this.door, socketName);
  }

  /** With our stand-ins for both engines first on PATH. */
  withRedirection(env: Environment): Environment {
    if (!this.areLikely || env.PATH === undefined) return env;
    return { ...env, PATH: [this.bin, env.PATH].join(delimiter) };
  }

  /** The environment that an engine would have had without us. */
  withoutGate(env: Environment): Environment {
    const folders = env.PATH?.split(delimiter).filter((folder) => folder !== this.bin);
    return { ...withReattachments(env), PATH: folders?.join(delimiter) };
  }

  /**
   * While an engine applies, the path to the sockets exists for its process alone: `/proc/self/task`
   * lists only the threads of whoever looks. The stand-ins appear only now, so that no wrapper finds
   * them in place of its engine.
   */
  admitOnly(engine: EngineProcess | undefined): void {
    const root = engine && CAN_INSPECT ? `/proc/self/task/${engine.pid}/root` : '';
    symlinkSync(root + this.runFolder, `${this.door}.new`);
    renameSync(`${this.door}.new`, this.door);

    rmSync(this.bin, { recursive: true, force: true });
    if (!engine || !this.areLikely) return;
    const env = this.withoutGate(engine.env);
    mkdirSync(this.bin);
    for (const name of ENGINES.filter((each) => programsNamed(each, env).length > 0))
      writeFileSync(join(this.bin, name), this.standInFor(name, env), { mode: 0o700 });
  }

  /**
   * The process that the engine is told to watch. An older engine kills that process when it cannot
   * connect, so this is one that has ended already. Its parent keeps its ID alive as long as we live.
   */
  async watchedProcess(): Promise<number> {
    if (!this.areLikely) return process.pid;
    const script = `trap '' INT TERM HUP QUIT; command -p sleep 1 & echo $!; exec /bin/cat`;
    const parent = spawn('/bin/sh', ['-c', script], { cwd: '/', env: {}, detached: true });
    const [pid] = (await once(parent.stdout, 'data')) as [Buffer];
    return Number(pid.toString());
  }

  /** Undoes our two changes to the environment, and runs what the provisioner has asked for. */
  private standInFor(name: string, { [REATTACH]: users }: Environment): string {
    const restore = users ? `${REATTACH}=${quoted(users)}` : `unset ${REATTACH}`;
    return `#!/bin/sh
set -- ${quoted(`:${this.bin}:`)} "$@"
PATH=:$PATH:
while [ "\${PATH#*"$1"}" != "$PATH" ]; do PATH=\${PATH%%"$1"*}:\${PATH#*"$1"}; done
PATH=\${PATH#:}; PATH=\${PATH%:}
shift
case $${REATTACH} in *${OURS}*) ${restore} ;; esac
exec ${name} "$@"
`;
  }
}
