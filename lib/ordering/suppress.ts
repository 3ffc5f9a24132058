import type { TerraformResource } from 'cdktf';
import { SUPPRESSIONS } from '../terraform/suppressions';

type Overrides = Record<string, Record<string, object | undefined> | undefined>;

/** Writes into a resource's comment that a rule does not apply to it, beside any other such note. */
export function suppressOn(resource: TerraformResource, rule: string, reason: string): void {
  // An override replaces the whole map, and a rule's ID may hold the dots that would split its path.
  const others = (Reflect.get(resource, 'rawOverrides') as Overrides)['//']?.[SUPPRESSIONS];
  resource.addOverride(`//.${SUPPRESSIONS}`, { ...others, [rule]: reason });
}
