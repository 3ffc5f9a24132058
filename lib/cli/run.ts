import { parseArgs } from 'node:util';
import { property } from '../terraform/json';
import { check } from './commands/check';
import { type Command, EXIT } from './commands/command';
import { explain } from './commands/explain';
import { fix } from './commands/fix';
import { graph } from './commands/graph';
import { status } from './commands/status';
import { codeOf } from '../sources/file-errors';
import { InputError } from '../terraform/input-error';
import { printable, type Terminal } from './terminal';
import { version } from './version';

const COMMANDS: Readonly<Record<string, Command>> = { check, fix, graph, explain, status };

const OPTIONS = {
  format: { type: 'string' },
  out: { type: 'string', short: 'o' },
  ignore: { type: 'string', multiple: true },
  'fail-on': { type: 'string' },
  recursive: { type: 'boolean', short: 'r' },
  var: { type: 'string', multiple: true },
  'var-file': { type: 'string', multiple: true },
  write: { type: 'boolean' },
  anchors: { type: 'boolean' },
  notes: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

const OVERVIEW = `safe-order finds and repairs ordering hazards in Terraform and CDKTF.

Usage:
${Object.values(COMMANDS)
  .map(({ usage, summary }) => `  safe-order ${usage.padEnd(20)} ${summary}`)
  .join('\n')}

For CDKTF:
  cdktf synth && safe-order check cdktf.out

For HCL:
  safe-order check .

To cure hazards during an apply, with no change to the code:
  safe-terraform apply, or safe-tofu apply

\`safe-order COMMAND --help\` lists a command's options, and \`--version\` prints the version.
`;

/** Runs one command line, and returns its exit code. Only a command that uses the network takes its time. */
export function run(args: readonly string[], terminal: Terminal): number | Promise<number> {
  // An uncaught error would exit 1, which CI takes for a finding.
  const fail = (error: unknown) => {
    const details = error instanceof Error ? error.stack : undefined;
    const message =
      error instanceof InputError
        ? printable(error.message)
        : `This is a bug in safe-order ${version()}; please report it.\n${details ?? String(error)}`;
    terminal.error(`safe-order: ${message}\n`);
    return EXIT.failure;
  };
  try {
    const code = dispatch(args, terminal);
    return typeof code === 'number' ? code : code.catch(fail);
  } catch (error) {
    return fail(error);
  }
}

function dispatch(args: readonly string[], terminal: Terminal): number | Promise<number> {
  const { values, positionals, tokens } = parse(args);
  const { help, version: wantsVersion, ...options } = values;
  const wantsHelp = help === true || positionals[0] === 'help';
  const [name, operand, surplus] = positionals.slice(positionals[0] === 'help' ? 1 : 0);
  if (wantsVersion) {
    terminal.out(`${version()}\n`);
    return EXIT.clean;
  }
  if (name === undefined) {
    (wantsHelp ? terminal.out : terminal.error)(OVERVIEW);
    return wantsHelp ? EXIT.clean : EXIT.failure;
  }

  const command = property(COMMANDS, name);
  if (!command) {
    const names = Object.keys(COMMANDS).join(', ');
    throw new InputError(`There is no command "${name}". Use one of ${names}.`);
  }
  if (wantsHelp) {
    terminal.out(
      `Usage: safe-order ${command.usage}\n\n${command.summary}.\n\n${command.details}\n`,
    );
    return EXIT.clean;
  }
  const foreign = Object.keys(options).find((key) => !command.options.some((own) => own === key));
  if (foreign) {
    throw new InputError(`${name} has no option --${foreign}. See \`safe-order ${name} --help\`.`);
  }
  if (surplus !== undefined) {
    // It may be the rest of a secret.
    const what = options.var ? 'was given a second' : `"${surplus}" is a second`;
    throw new InputError(
      `${name} takes one argument, and ${what}. Put quotes around text with spaces.`,
    );
  }
  const variables = tokens.flatMap((token) =>
    token.kind === 'option' && (token.name === 'var' || token.name === 'var-file')
      ? { option: token.name, value: token.value }
      : [],
  );
  return command.run(operand, { ...options, variables }, terminal);
}

function parse(args: readonly string[]) {
  try {
    // Terraform's users type these with one dash.
    const spelled = args.map((arg) =>
      arg.replace(/^-(?=(var|var-file|recursive|write)(=|$))/, '--'),
    );
    return parseArgs({ args: spelled, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (cause) {
    if (!codeOf(cause)?.startsWith('ERR_PARSE_ARGS')) throw cause;
    const [problem = ''] = (cause as Error).message.split(/\.(\s|$)/);
    throw new InputError(`${problem}. See \`safe-order --help\`.`, { cause });
  }
}
