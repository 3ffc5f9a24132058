// An engine does not read the standard error of a provider that it has not started, so we do.
import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import type { Environment } from '../engine/invocation';

const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'off'];
const LEVEL = /"@level":"(\w+)"|^[\d/:. ]*\[([A-Z]+)\]/;
const CRASH = /^(panic: |fatal error: |SIG[A-Z]+: )/;
const MAX_LINES = 100;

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

/** Writes a provider's log where `TF_LOG` and its relatives ask for it, if they do. */
export function providerLog(env: Environment, name: string): ((line: string) => void) | undefined {
  const wanted = (env.TF_LOG_PROVIDER || env.TF_LOG || 'off').toLowerCase();
  if (wanted === 'off') return undefined;
  const path = env.TF_LOG_PATH && resolve(env.TF_LOG_PATH);
  return (line) => {
    const [, inJson, inText] = LEVEL.exec(line) ?? [];
    const level = (inJson ?? inText ?? 'debug').toLowerCase();
    if (LEVELS.indexOf(level) < LEVELS.indexOf(wanted)) return;
    const entry = wanted === 'json' ? `${line}\n` : `provider.${name}: ${line}\n`;
    if (path) appendFileSync(path, entry);
    else process.stderr.write(entry);
  };
}
