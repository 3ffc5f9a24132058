// An engine does not read the standard error of a provider that it has not started, so we do.
import { appendFileSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { onFile } from '../../sources/file-errors';
import type { Environment } from '../engine/invocation';

const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'off'];
const LEVEL = /"@level":"(\w+)"|^[\d/:. ]*\[([A-Z]+)\]/;
const CRASH = /^(panic: |fatal error: |SIG[A-Z]+: )/;
const MAX_LINES = 100;

/** The plugin SDKs trace every call unless they are told not to, which doubles the cost of a quick one. */
export const SILENT_SDK = {
  TF_LOG_SDK: 'off',
  TF_LOG_SDK_PROTO: 'off',
  TF_LOG_SDK_FRAMEWORK: 'off',
};

/** Reads a provider's log, which would block it otherwise, and keeps what explains a failure. */
export class ProviderOutput {
  private readonly crash: string[] = [];
  private readonly early: string[] = [];
  private isServing = false;

  constructor(stream: Readable, log: ((line: string) => void) | undefined) {
    let rest = '';
    const take = (line: string) => {
      log?.(line);
      if (this.crash.length > 0 || CRASH.test(line)) keep(this.crash, line);
      else if (!this.isServing && !LEVEL.test(line)) keep(this.early, line);
    };
    stream
      .setEncoding('utf8')
      .on('data', (chunk: string) => {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop() ?? '';
        lines.forEach(take);
      })
      .on('end', () => {
        if (rest !== '') take(rest);
      });
  }

  /** From here on the provider is given values, so only a crash report is fit to be shown. */
  beginServing(): void {
    this.isServing = true;
    this.early.length = 0;
  }

  get lastWords(): readonly string[] {
    return [...this.early, ...this.crash];
  }
}

function keep(lines: string[], line: string): void {
  if (lines.length < MAX_LINES) lines.push(line);
}

/** Writes the providers' logs where `TF_LOG` and its relatives ask for them. */
export class ProviderLog {
  private hasLostFile = false;

  constructor(private readonly say: (message: string) => void) {}

  /** Returns nothing if no log is wanted. */
  writerFor(env: Environment, name: string): ((line: string) => void) | undefined {
    const wanted = (env.TF_LOG_PROVIDER || env.TF_LOG || 'off').toLowerCase();
    if (wanted === 'off') return undefined;
    return (line) => {
      const [, inJson, inText] = LEVEL.exec(line) ?? [];
      const level = (inJson ?? inText ?? 'debug').toLowerCase();
      if (LEVELS.indexOf(level) < LEVELS.indexOf(wanted)) return;
      const entry = wanted === 'json' ? `${line}\n` : `provider.${name}: ${line}\n`;
      if (env.TF_LOG_PATH) this.append(env.TF_LOG_PATH, entry);
      else process.stderr.write(entry);
    };
  }

  /** A log is no reason to end an apply. It may hold secrets, so it goes nowhere else either. */
  private append(path: string, entry: string): void {
    if (this.hasLostFile) return;
    try {
      onFile('write', path, () => {
        appendFileSync(path, entry);
      });
    } catch (error) {
      this.hasLostFile = true;
      this.say(`${(error as Error).message} The providers' log is left out. Check TF_LOG_PATH.`);
    }
  }
}
