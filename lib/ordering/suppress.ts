import type { TerraformResource } from 'cdktf';
import { SUPPRESSIONS } from '../terraform/suppressions';

/** An override replaces the whole map, and a rule's ID may hold the dots that split its path. */
const reasonsByResource = new WeakMap<TerraformResource, Record<string, string>>();

/** Writes into a resource's comment that a rule does not apply to it, beside any other such note. */
export function suppressOn(resource: TerraformResource, rule: string, reason: string): void {
  const reasons = { ...reasonsByResource.get(resource), [rule]: reason };
  reasonsByResource.set(resource, reasons);
  resource.addOverride(`//.${SUPPRESSIONS}`, reasons);
}
