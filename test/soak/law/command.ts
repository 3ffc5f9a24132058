import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RetryingCommand, type RetryingCommandProps } from '../../../lib';
import { faultsAmong, renamings, type Renamable, type Site, type Subject } from './subject';

interface Code extends Renamable {
  /** The folder that the command makes, and its `destroy` removes. */
  made: string;
  props: Partial<RetryingCommandProps>;
}

const homeOf = ({ folder, name }: Site) => join(folder, name);
const props = (more: (step: number) => Code['props']) => (code: Code, step: number) =>
  Object.assign(code.props, more(step));

/** `mkdir` fails if a run is repeated without being undone, and `rmdir` if it is undone twice. */
export const command: Subject<Code> = {
  title: 'command',
  starts: { 'with destroy': { id: 'register', made: 'first', props: {} } },
  edits: {
    ...renamings,
    args: (code, step) => (code.made = `next${step}`),
    triggers: props((step) => ({ triggers: { step: `${step}` } })),
    environment: props((step) => ({ environment: { STEP: `${step}` } })),
    retryOn: props((step) => ({ retryOn: [`busy ${step}`] })),
    workingDirectory: props(() => ({ workingDirectory: '..' })),
    timeouts: props((step) => ({ timeouts: { create: `${step}m` } })),
  },
  settle: (code) => delete code.renamedFrom,
  seed: (site) => mkdirSync(homeOf(site)),

  declare(stack, site, { id, renamedFrom, made, props }) {
    const args = [join(homeOf(site), made)];
    new RetryingCommand(stack, `${site.name}-${id}`, {
      ...props,
      program: 'mkdir',
      args,
      destroy: { program: 'rmdir', args },
      renamedFrom: renamedFrom && `${site.name}-${renamedFrom}`,
    });
  },

  watch: (site) => ({
    faults({ made }) {
      const runs = readdirSync(homeOf(site)).join();
      return faultsAmong({ [`the runs in force are "${runs}"`]: runs !== made });
    },
  }),
};
