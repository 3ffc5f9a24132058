// The controls are the library's own output with anchors taken out, so nothing else differs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../support';

const LEFT_OUT = {
  library: undefined,
  gate: undefined,
  'plain engine': undefined,
  'no end anchor': /safe_order_end_|pools_\w+_ready_/,
  'sorted chain': /safe_order_|upgrade_guard_|pools_\w+_ready_/,
};

export type Contender = keyof typeof LEFT_OUT;

type Resources = Record<string, { depends_on?: string[] }>;

export function reduceTo(contender: Contender, workspace: Workspace): void {
  const leftOut = LEFT_OUT[contender];
  if (!leftOut) return;
  const configuration = JSON.parse(readFileSync(join(workspace.dir, 'cdk.tf.json'), 'utf8'));
  const types = Object.entries<Resources>(configuration.resource ?? {})
    .map(([type, resources]) => {
      const kept = Object.entries(resources).filter(([name]) => !leftOut.test(name));
      for (const [, body] of kept)
        body.depends_on &&= body.depends_on.filter((e) => !leftOut.test(e));
      return [type, Object.fromEntries(kept)] as const;
    })
    .filter(([, resources]) => Object.keys(resources).length > 0);
  const resource = types.length > 0 ? Object.fromEntries(types) : undefined;
  workspace.write({ 'cdk.tf.json': { ...configuration, resource } });
}
