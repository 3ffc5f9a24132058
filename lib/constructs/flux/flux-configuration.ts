import type { KubernetesFluxConfigurationConfig } from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import type { ITerraformDependable, TerraformMetaArguments } from 'cdktf';
import type { AdoptionProps } from '../shared/adoption';
import { type Checks, isDeferred, type Timeouts } from '../shared/checks';
import type { Lifecycle } from '../shared/lifecycle';
import type { KeyRenamingProps } from '../shared/renaming';

/**
 * Props of `addConfiguration`: the arguments of `azurerm_kubernetes_flux_configuration`, with one of
 * `gitRepository`, `bucket` and `blobStorage`. Their text arrives unchanged, `${…}` included.
 */
export interface FluxConfigurationProps
  extends
    AdoptionProps,
    KeyRenamingProps,
    Omit<
      KubernetesFluxConfigurationConfig,
      keyof TerraformMetaArguments | 'id' | 'clusterId' | 'name' | 'timeouts'
    > {
  /**
   * Its name in Azure. A change replaces it, which can prune its workloads.
   * @default its key; a configuration that exists keeps the name that it has
   */
  readonly name?: string;
  /**
   * What it waits for besides the extension.
   * @default nothing
   */
  readonly dependsOn?: readonly ITerraformDependable[];
  /**
   * Each entry replaces one of the extension's timeouts.
   * @default the extension's
   */
  readonly timeouts?: Timeouts;
  /**
   * Lifecycle settings for this configuration.
   * @default the extension's `preventDestroy`
   */
  readonly lifecycle?: Lifecycle;
}

const SOURCES = ['gitRepository', 'bucket', 'blobStorage'] as const;
const REFERENCE_TYPES = ['branch', 'commit', 'semver', 'tag'];

export function checkConfiguration(checks: Checks, name: string, props: FluxConfigurationProps) {
  const label = (prop: string, value: string, length: number) =>
    checks.matches(
      prop,
      value,
      new RegExp(`^[a-z0-9]([a-z0-9-]{0,${length - 2}}[a-z0-9])?$`),
      `Use 1 to ${length} lower-case letters, digits or inner hyphens.`,
    );
  const { namespace, scope, gitRepository, kustomizations } = props;
  label('name', name, 30);
  label('namespace', namespace, 63);
  if (scope !== undefined) checks.oneOf('scope', scope, ['namespace', 'cluster']);

  const sources = SOURCES.filter((source) => props[source] !== undefined);
  if (sources.length !== 1) {
    checks.fail(`the source of "${name}"`, sources, `Set exactly one of ${SOURCES.join(', ')}.`);
  }
  if (gitRepository && !isDeferred(gitRepository)) {
    checks.required('gitRepository.url', gitRepository.url);
    checks.oneOf('gitRepository.referenceType', gitRepository.referenceType, REFERENCE_TYPES);
    checks.required('gitRepository.referenceValue', gitRepository.referenceValue);
  }

  checks.required('kustomizations', kustomizations);
  const names = kustomizationNamesOf(props);
  if (!names) return;
  if (names.length === 0) checks.fail('kustomizations', names, 'Add at least one.');
  for (const [index, each] of names.entries()) {
    const prop = `kustomizations[${index}].name`;
    label(prop, each, 30);
    if (names.indexOf(each) < index) checks.fail(prop, each, 'It is taken: choose another.');
  }
}

/** There are none to read where a token stands for the whole list. */
export function kustomizationNamesOf({
  kustomizations,
}: FluxConfigurationProps): string[] | undefined {
  return Array.isArray(kustomizations) ? kustomizations.map(({ name }) => name) : undefined;
}
