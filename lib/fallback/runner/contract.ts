/** What the wrapper and the runner agree on. Task names are triggers, so they never change. */
export interface TaskInputs {
  'aks-authorized-ip-ranges': {
    cluster_id: string;
    ranges: readonly string[];
    allow_empty?: 'true';
  };
  'approve-connection': { target_id: string; marker: string };
  'force-delete-extension': { extension_id: string; force_after: string };
  'keep-pool-sizes': {
    cluster_id: string;
    set_name: string;
    pools: readonly string[];
    declared: readonly string[];
    cause: 'replacement' | 'swap';
  };
  'wait-until-idle': { parent_id: string };
  'wait-until-idle-for-extensions': { parent_id: string };
  command: {
    /** The program, then its arguments. Empty when there is nothing to run. */
    command_line: readonly string[];
    environment: Readonly<Record<string, string>>;
    retry_on: readonly string[];
    working_directory: string;
  };
}

export type TaskName = keyof TaskInputs;

/** In place of a task's name, it starts the process that cleans up after a command. */
export const REAPER = 'reaper';

export const VARIABLE_PREFIX = 'SAFE_ORDER_';

/** The environment variable that carries an input. Lists and maps travel as JSON. */
export function variableFor(input: string): string {
  return VARIABLE_PREFIX + input.toUpperCase();
}
