import { hazardOf } from '../../../hazards/compile';
import type { Safeguards } from '../../../hazards/provider';
import type { Resource } from '../../../hazards/resource';
import type { Rule } from '../../../hazards/rule';
import { isSymbolic } from '../../../terraform/symbols';
import { ACTION, WRITERS } from './addressing';

/** azapi takes no lock but those in `locks`, and retries no conflict but those in `retry`. */
export function azapiSafeguards(resource: Resource): Safeguards | undefined {
  const { type } = resource.block;
  if (!WRITERS.includes(type)) return undefined;
  return {
    locks: resource.texts('locks'),
    parentArgument: resource.has('parent_id') ? 'parent_id' : 'resource_id',
    // Any change to an action performs it again.
    takesLockEdit: type !== ACTION && ![...resource.instance.names()].includes('locks'),
    timeoutMinutes: 30,
    retries: (rule) => retries(resource, rule),
  };
}

/** A `retry` that is not known is taken to serve, since it was written for some such purpose. */
function retries(resource: Resource, rule: Rule): boolean {
  const patterns = [...resource.texts('retry'), ...resource.texts('retry.error_message_regex')];
  return patterns.some(
    (pattern) => isSymbolic(pattern) || refusalsOf(rule).some((text) => matches(pattern, text)),
  );
}

/** azapi matches its patterns against the whole reply, so one for the status catches a conflict too. */
function refusalsOf(rule: Rule): readonly string[] {
  const { known, transient } = hazardOf(rule).errors;
  const conflict = transient.length > 0 ? ['RESPONSE 409: 409 Conflict'] : [];
  return [...known.map(({ text }) => text), ...conflict];
}

/** Go's patterns differ from JavaScript's, in what people write here, only by `(?i)`. */
function matches(pattern: string, text: string): boolean {
  const body = pattern.replace(/^\(\?i\)/, '');
  try {
    return new RegExp(body, body === pattern ? '' : 'i').test(text);
  } catch {
    return false;
  }
}
