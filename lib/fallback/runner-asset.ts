import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformAsset, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';

/** The same folder from lib/fallback and from dist/fallback. */
const BUNDLE = join(__dirname, '..', '..', 'dist', 'runner');
const ENTRY = 'main.mjs';
const ASSET_ID = '@safe-order-runner';

/** The runner's path as Terraform sees it. The first call in a stack adds the asset. */
export function runnerPath(scope: Construct): string {
  const stack = TerraformStack.of(scope);
  const asset =
    (stack.node.tryFindChild(ASSET_ID) as TerraformAsset | undefined) ?? addAsset(stack);
  return `\${path.module}/${asset.path}/${ENTRY}`;
}

function addAsset(stack: TerraformStack): TerraformAsset {
  if (!existsSync(join(BUNDLE, ENTRY))) {
    throw new Error(
      `${stack.node.path}: the program that fallbacks run is missing from ${BUNDLE}. ` +
        'If you bundle your app, mark this library as external. In a checkout, run "npm run build".',
    );
  }
  // Every synthesis rewrites the folder. A fixed name keeps upgrades out of users' snapshots.
  return new TerraformAsset(stack, ASSET_ID, { path: BUNDLE, assetHash: 'bundle' });
}
