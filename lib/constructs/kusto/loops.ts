// Endpoints that Terraform expands from an iterator.
import type { TerraformResource } from 'cdktf';
import { evaluated } from '../../fallback/terraform-text';
import { StackOrdering } from '../../ordering/stack-ordering';
import { TokenResolver } from '../../ordering/token-resolver';
import { Checks } from '../shared/checks';
import type { KustoEndpointProps } from './props';

const LOOP_VALUE = /\$\{[^}]*(?<![\w.-])each\.(key|value)\b/;

/** An iterator over IDs has whole IDs for keys, of which the last part is a name. */
export function defaultName(key: string, { forEach }: KustoEndpointProps): string {
  return forEach ? `${key}-${evaluated('${basename(each.key)}')}` : key;
}

/** Call it at synthesis, when it is known how the stack is applied. */
export function checkLoop(endpoint: TerraformResource, props: KustoEndpointProps): void {
  const checks = new Checks(endpoint);
  const needsGate =
    'Terraform cannot order the instances of one resource, so they take turns only through the ' +
    'gate: apply with safe-terraform, and say so with SafeOrdering.applyTo(app, { gate: true }). ' +
    'Or add the endpoints one by one, from a list that is known at synthesis.';
  if (props.forEach && !StackOrdering.of(endpoint).isGated)
    throw new Error(`${endpoint.node.path}: forEach needs the gate. ${needsGate}`);
  if (endpoint.forEach) return;

  const tokens = new TokenResolver(endpoint.cdktfStack);
  for (const prop of ['targetResourceId', 'name', 'groupId', 'region'] as const) {
    const text = tokens.resolve(props[prop]);
    if (typeof text !== 'string' || !LOOP_VALUE.test(text)) continue;
    checks.fail(prop, text, `It comes from an iterator: pass that as forEach. ${needsGate}`);
  }
}
