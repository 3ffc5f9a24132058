import { REAPER, type TaskName } from './contract';
import { messageOf, Permanent } from './errors';
import { maskInheritedSecrets, print } from './output';

// Each task is loaded on demand, so that a plain command never pays for Azure's sign-in library.
const tasks: Record<TaskName | typeof REAPER, () => Promise<{ run: () => Promise<void> }>> = {
  'aks-authorized-ip-ranges': () => import('./tasks/authorized-ip-ranges.js'),
  'approve-connection': () => import('./tasks/approve-connection.js'),
  'force-delete-extension': () => import('./tasks/force-delete-extension.js'),
  'keep-pool-sizes': () => import('./tasks/keep-pool-sizes.js'),
  'wait-until-idle': () => import('./tasks/wait-until-idle.js'),
  'wait-until-idle-for-extensions': () => import('./tasks/wait-until-idle.js'),
  command: () => import('./tasks/command.js'),
  [REAPER]: () => import('./command/process-tree.js'),
};

async function main(name = ''): Promise<void> {
  maskInheritedSecrets();
  if (!Object.hasOwn(tasks, name)) {
    throw new Permanent(
      `There is no task "${name}".`,
      'Synthesize again, so that the stack and its assets come from the same version.',
    );
  }
  const task = await tasks[name as keyof typeof tasks]();
  await task.run();
}

main(process.argv[2]).catch((error: unknown) => {
  print(`Error: ${messageOf(error)}`);
  if (error instanceof Permanent) print(`What to do: ${error.remedy}`);
  process.exitCode = 1;
});
