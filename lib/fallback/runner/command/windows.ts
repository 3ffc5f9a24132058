import { existsSync } from 'node:fs';
import { win32 as path } from 'node:path';
import { Permanent } from '../errors';

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
}

/**
 * Windows runs a batch file through cmd.exe, which would read the arguments as commands. The Azure
 * CLI's only starts the Python beside it, so that is started directly; any other is refused.
 */
export function avoidBatchFile(
  { program, args }: Invocation,
  searchPath: string,
  exists: (file: string) => boolean = existsSync,
): Invocation {
  const folders = /[\\/]/.test(program) ? [''] : searchPath.split(path.delimiter).filter(Boolean);
  const extensions = /\.(com|exe|bat|cmd)$/i.test(program)
    ? ['']
    : ['.com', '.exe', '.bat', '.cmd'];
  const file = folders
    .flatMap((folder) => extensions.map((extension) => path.join(folder, program + extension)))
    .find((candidate) => exists(candidate));
  if (!file || !/\.(bat|cmd)$/i.test(file)) return { program, args };

  const python = path.join(file, '..', '..', 'python.exe');
  if (path.basename(file).toLowerCase() === 'az.cmd' && exists(python)) {
    return { program: python, args: ['-IBm', 'azure.cli', ...args] };
  }
  throw new Permanent(
    `${file} is a batch file, and only a shell can run it.`,
    'Name the program that it starts, such as node.exe with the path of a script.',
  );
}
