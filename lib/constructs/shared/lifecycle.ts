// The lifecycle settings that keep a resource safe. They are merged into its output, after the
// user's own, so neither `resource.lifecycle = …` nor `addOverride` can erase them.
import { TerraformResource, type TerraformResourceLifecycle } from 'cdktf';
import { addressOf } from '../../ordering/stack-reader';
import { oncePer } from '../../terraform/memoized';
import type { Checks } from './checks';

/** Terraform's `lifecycle` block. A construct decides by itself whether to create before it destroys. */
export type Lifecycle = Omit<TerraformResourceLifecycle, 'createBeforeDestroy'>;

/** A block of arguments, under their Terraform names. */
type Body = Record<string, unknown>;

/** What a resource synthesizes. */
interface Fragment extends Body {
  readonly resource?: Record<string, Record<string, Body>>;
}

export interface Condition {
  readonly condition: string;
  readonly error_message: string;
}

/** Part of a `lifecycle` block. References are plain addresses, without `${…}`. */
export interface KeptSettings {
  readonly create_before_destroy?: true;
  readonly ignore_changes?: readonly string[];
  readonly replace_triggered_by?: readonly string[];
  readonly precondition?: readonly Condition[];
  readonly postcondition?: readonly Condition[];
}

/** Settings, or a function that works them out at synthesis from the resource's final arguments. */
type Source = KeptSettings | ((stated: Readonly<Body>) => KeptSettings);

interface Kept {
  readonly sources: Source[];
  /** The resource's arguments before the sources are merged in. */
  readonly stated: () => Body;
}

const keptOf = oncePer(intercept);

/** Adds to a resource's lifecycle for good. Lists join the user's, and a switch overrules theirs. */
export function keepLifecycle(resource: TerraformResource, source: Source): void {
  keptOf(resource).sources.push(source);
}

/** A resource's arguments with the user's lifecycle settings alone. A source is given the same. */
export function statedArguments(resource: TerraformResource): Readonly<Body> {
  return keptOf(resource).stated();
}

/** The entries of `ignore_changes` that lie in an argument. `all` stands for the argument itself. */
export function ignoredIn({ lifecycle = {} }: Readonly<Body>, argument: string): string[] {
  return [(lifecycle as Body).ignore_changes ?? []]
    .flat()
    .map((path) => (path === 'all' ? argument : (path as string)))
    .filter((path) => /^\w*/.exec(path)?.[0] === argument);
}

/**
 * Whether the user ignores an argument, or a part of it. What they ignore must change nothing, so no
 * guard, name or trigger may act on it.
 * @param path an argument, or one within a block, such as `upgrade_settings[0].max_surge`
 */
export function isIgnored(stated: Readonly<Body>, path: string): boolean {
  const steps = stepsOf(path);
  return ignoredIn(stated, steps[0] ?? '').some((ignored) =>
    stepsOf(ignored).every((step, at) => step === (steps[at] ?? step)),
  );
}

/** A resource's arguments, without the parts that the user ignores. A token is never taken apart. */
export function withoutIgnored(resource: TerraformResource, all: Readonly<Body>): Body {
  const stated = statedArguments(resource);
  const paths = Object.keys(all).flatMap((name) => ignoredIn(stated, name));
  return (paths.map(stepsOf).reduce<unknown>(without, all) ?? {}) as Body;
}

function without(value: unknown, [step, ...rest]: readonly string[]): unknown {
  if (step === undefined) return undefined;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value))
    return value.map((item: unknown, at) => (String(at) === step ? without(item, rest) : item));
  // CDKTF writes a list of one block as that block.
  if (step === '0' && !(step in value)) return without(value, rest);
  const left = withoutUnset({ ...value, [step]: without((value as Body)[step], rest) });
  // A map that holds nothing else may as well be absent.
  return Object.keys(left).length > 0 ? left : undefined;
}

const stepsOf = (path: string): string[] => path.match(/(?<=\[")[^"]*|[^.[\]"]+/g) ?? [];

export function ignoreChanges(resource: TerraformResource, paths: readonly string[]): void {
  if (paths.length > 0) keepLifecycle(resource, { ignore_changes: paths });
}

/**
 * Replaces a resource whenever its parent is replaced. Terraform does that by itself only where an
 * argument becomes unknown, as the parent's ID does and its name does not.
 */
export function replaceWith(
  resource: TerraformResource,
  parentAddress: () => string | undefined,
): void {
  keepLifecycle(resource, () => {
    const address = parentAddress();
    return address === undefined ? {} : { replace_triggered_by: [`${address}.id`] };
  });
}

/** The user's settings for a resource's constructor. CDKTF would write a resource as `${…}`. */
export function lifecycleFrom(checks: Checks, given: Lifecycle | undefined): Lifecycle | undefined {
  if (!given) return undefined;
  if ((given as TerraformResourceLifecycle).createBeforeDestroy) {
    const remedy =
      'Two of these cannot exist at once. Only pools can, by their createBeforeDestroy prop.';
    checks.fail('lifecycle.createBeforeDestroy', true, remedy);
  }
  const replaceTriggeredBy = given.replaceTriggeredBy?.map((trigger) => {
    if (typeof trigger === 'string') return trigger;
    if (TerraformResource.isTerraformResource(trigger)) return addressOf(trigger);
    const remedy = 'Give a managed resource, or its address.';
    return checks.fail('An entry of lifecycle.replaceTriggeredBy', trigger, remedy);
  });
  return { ...given, replaceTriggeredBy };
}

function intercept(resource: TerraformResource): Kept {
  const sources: Source[] = [];
  const [toJson, toHcl] = [
    resource.toTerraform.bind(resource),
    resource.toHclTerraform.bind(resource),
  ];
  const bodyIn = (fragment: unknown) =>
    namedIn(fragment as Fragment, resource)?.[resource.friendlyUniqueId] ?? {};

  resource.toTerraform = () => {
    const fragment = toJson() as Fragment;
    const named = namedIn(fragment, resource);
    const body = named?.[resource.friendlyUniqueId];
    if (named && body) {
      const ours = sources.map((source) => (typeof source === 'function' ? source(body) : source));
      body.lifecycle = merged([body.lifecycle, ...ours].flat() as (Body | undefined)[]);
      named[resource.friendlyUniqueId] = withoutUnset(body);
    }
    return withoutUnset(fragment);
  };
  resource.toHclTerraform = () => {
    const fragment: unknown = toHcl();
    const { lifecycle } = bodyIn(resource.toTerraform());
    if (lifecycle) bodyIn(fragment).lifecycle = lifecycleForHcl(lifecycle as Body);
    return fragment;
  };
  return { sources, stated: () => bodyIn(toJson()) };
}

function namedIn(fragment: Fragment, { terraformResourceType }: TerraformResource) {
  return fragment.resource?.[terraformResourceType];
}

/** CDKTF takes as long over a key without a value as over one with, and a pool has dozens. */
function withoutUnset(block: Body): Body {
  const result: Body = {};
  for (const name in block) if (block[name] !== undefined) result[name] = block[name];
  return result;
}

function merged(blocks: readonly (Body | undefined)[]): Body | undefined {
  const result: Body = {};
  for (const block of blocks) {
    for (const name in block) {
      const [earlier, value] = [result[name], block[name]];
      if (value === undefined || earlier === 'all') continue;
      if (!Array.isArray(value)) result[name] = value;
      else if (value.length > 0)
        result[name] = earlier === undefined ? value : [...new Set([earlier, value].flat())];
    }
  }
  return Object.keys(result).length > 0 ? result : undefined;
}

/** CDKTF would put the references in quotes, and write the conditions as arguments. */
export function lifecycleForHcl(lifecycle: Body): Body {
  const entries = Object.entries(lifecycle).map(([name, value]): [string, unknown] => {
    if (name.endsWith('condition'))
      return [name, { value: [value].flat(), isBlock: true, type: 'list' }];
    if (value === 'all') return [name, { value, type: 'reference' }];
    return [name, Array.isArray(value) ? `[${value.join(', ')}]` : value];
  });
  return { value: Object.fromEntries(entries), isBlock: true };
}
