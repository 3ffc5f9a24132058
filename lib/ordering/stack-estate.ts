import { join, resolve } from 'node:path';
import { App, type TerraformAsset, type TerraformStack } from 'cdktf';
import { providers } from '../providers';
import { callsFrom, loaderFor } from '../sources/module-calls';
import type { ModuleReader } from '../sources/module-reader';
import type { Estate } from '../terraform/estate';
import { unlessRefused } from '../terraform/input-error';
import type { JsonObject } from '../terraform/json';
import type { ModuleLoader } from '../terraform/modules/calls';
import type { Context } from '../terraform/modules/context';
import { estateOf } from '../terraform/modules/estate-builder';
import { moduleOf } from '../terraform/modules/module';
import { syntaxOfDocument } from '../terraform/syntax/documents';

/** The construct in which CDKTF gathers a stack's local modules. It does not export the class. */
interface ModuleAsset {
  readonly asset?: TerraformAsset;
  readonly relativeAssetPath?: string;
}

/** A stack as the analysis takes it, with the local modules that it calls. */
export function estateOfStack(
  stack: TerraformStack,
  documents: readonly JsonObject[],
  reader: ModuleReader,
  stackNamed: Context['stackNamed'],
): Estate {
  const name = stack.node.path;
  const module = moduleOf({ files: [syntaxOfDocument(name, documents)], allowsRepeats: true });
  const calls = callsFrom(module, moduleLoader(stack, reader));
  return estateOf(calls, {
    name,
    computed: providers.computed,
    mayChange: () => true,
    stackNamed,
  });
}

/**
 * Only local modules are read: what an earlier `init` has downloaded would make a synthesis depend
 * on the machine. One that cannot be read is left for Terraform to refuse.
 */
function moduleLoader(stack: TerraformStack, reader: ModuleReader): ModuleLoader {
  const { root } = stack.node;
  const folder = join(App.isApp(root) ? root.outdir : 'cdktf.out', 'stacks', stack.node.id);
  const load = loaderFor(folder, reader, { relocate: (source) => originOf(source, stack) });
  return (call, caller) => {
    const located = unlessRefused(() => load(call, caller));
    return located?.isDownloaded ? undefined : located;
  };
}

/** CDKTF points a local module at a copy, which it has yet to make. */
function originOf(source: string, stack: TerraformStack): string {
  const { asset, relativeAssetPath } = (stack.node.tryFindChild('__cdktf_module_asset') ??
    {}) as ModuleAsset;
  const copy = asset && `./${asset.path}`;
  if (!copy || relativeAssetPath === undefined || !source.replaceAll('\\', '/').startsWith(copy))
    return source;
  return resolve(relativeAssetPath, `.${source.slice(copy.length)}`);
}
