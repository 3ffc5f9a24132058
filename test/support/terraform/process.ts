import { spawn } from 'node:child_process';
import { delimiter, dirname } from 'node:path';

export type Environment = Record<string, string | undefined>;

export interface RunResult {
  /** The exit code, or -1 after a signal. */
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Both streams, in the order of arrival. */
  readonly output: string;
  /** `output` on one line. Match messages here, because Terraform wraps them. */
  readonly flat: string;
}

/** Nothing is inherited, so a contributor's real credentials are out of reach. */
export function emptyEnvironment(home: string): Environment {
  return {
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    HOME: home,
    CHECKPOINT_DISABLE: '1',
    TF_IN_AUTOMATION: '1',
    TF_INPUT: '0',
  };
}

/** Runs a program without blocking, since the stand-in that it talks to lives in this process. */
export function runProcess(
  program: string,
  args: readonly string[],
  options: { cwd: string; env: Environment; signal?: AbortSignal },
): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const { cwd, env, signal } = options;
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
    // An interrupt lets Terraform stop its providers, which would outlive a kill.
    const interrupt = () => child.kill('SIGINT');
    signal?.addEventListener('abort', interrupt);

    const text = { stdout: '', stderr: '', output: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (chunk: string) => {
        text[stream] += chunk;
        text.output += chunk;
      });
    }
    child.on('error', reject).on('close', (code) => {
      signal?.removeEventListener('abort', interrupt);
      resolve({ ...text, code: code ?? -1, flat: text.output.replace(/[\s│]+/g, ' ') });
    });
  });
}

/** Passes a successful result on, and throws the output of any other. */
export function succeeded(what: string, result: RunResult): RunResult {
  if (result.code === 0) return result;
  throw new Error(`${what} exited with ${result.code}:\n${result.stderr || result.stdout}`);
}
