import type { TerraformResource } from 'cdktf';

/** Adds to what a resource already ignores. */
export function ignoreChanges(resource: TerraformResource, paths: readonly string[]): void {
  const { ignoreChanges: ignored = [] } = resource.lifecycle ?? {};
  if (ignored === 'all' || paths.length === 0) return;
  resource.lifecycle = {
    ...resource.lifecycle,
    ignoreChanges: [...new Set([...ignored, ...paths])],
  };
}
