#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { EXIT } from './commands/command';
import { codeOf } from '../sources/file-errors';
import { run } from './run';

const MAX_COLUMNS = 120;
const { stdout, stderr } = process;

stdout.on('error', (error: Error) => {
  // A reader such as `head` may leave early, which changes nothing about the result.
  if (codeOf(error) === 'EPIPE') return;
  stderr.write(`safe-order: Cannot write the output: ${error.message}\n`);
  process.exitCode = EXIT.failure;
});

// A run is over too soon to repay V8 for inlining, or for optimizing any but its hottest code. The
// two would take half of its processor time. Later versions of Node lack the second flag.
// This comes last, since Node's own modules load more slowly once a flag has changed.
setFlagsFromString('--no-turbo-inlining');
if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=1000000');

const code = run(process.argv.slice(2), {
  out: (data) => stdout.write(data),
  error: (text) => stderr.write(text),
  columns: stdout.isTTY && stdout.columns > 0 ? Math.min(stdout.columns, MAX_COLUMNS) : undefined,
});
void Promise.resolve(code).then((ended) => (process.exitCode ??= ended));
