import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from './terraform/workspace';

/** For controls: takes the lifecycle settings out of a workspace, as if it were written by hand. */
export function removeLifecycles({ dir }: Workspace): void {
  const file = ['cdk.tf.json', 'main.tf.json'].map((name) => join(dir, name)).find(existsSync);
  const json = JSON.parse(readFileSync(String(file), 'utf8'));
  for (const named of Object.values<object>(json.resource))
    for (const [name, body] of Object.entries(named))
      if (!/^(safe_order|upgrade_guard)_/.test(name)) delete body.lifecycle;
  writeFileSync(String(file), JSON.stringify(json));
}
