import { hazardOf } from '../../hazards/compile';
import type { Rule } from '../../hazards/rule';
import type { Failure } from '../../analysis/failures/apply-log';
import { blockAddressOf } from '../../terraform/addresses';

const FOR_HCL = {
  check: '`safe-order check .`',
  fix: '`safe-order fix . --write`',
  gate: '`safe-terraform apply` (or `safe-tofu`)',
};
const FOR_CDKTF = {
  check: '`safe-order check cdktf.out`',
  fix: '`SafeOrdering.applyTo(app, { fix: true })`',
  gate: '`TERRAFORM_BINARY_NAME=safe-terraform cdktf deploy`',
};

/** What to run about a rule, the likeliest first, as far as its failures show where they come from. */
export function commandsThatCure(rule: Rule, failures: readonly Failure[]): string[] {
  const { check, fix, gate } = failures.some(isSynthesized) ? FOR_CDKTF : FOR_HCL;
  const { queues, orders, timeouts, errors } = hazardOf(rule);
  const edit = `${fix} repairs the source where that is safe; ${check} shows the places.`;
  const turns = `${gate} makes them take turns, with no change to the source.`;

  if (queues.length > 0 || orders.some(({ firmness }) => firmness === 'either-way')) {
    if (rule.precaution) return [turns];
    return failures.some(isInLoop) ? [turns, edit] : [edit, turns];
  }
  if (orders.length > 0 && rule.precaution) return [`${check} names the places in a note.`];
  if (orders.length > 0 || timeouts.length > 0) return [edit];
  if (errors.transient.length > 0) return [`${gate} sends the change again until it passes.`];
  return [`${check} looks for the places to change by hand.`];
}

function isSynthesized({ file }: Failure): boolean {
  return file?.endsWith('cdk.tf.json') ?? false;
}

/** No edge can order the instances of one block. */
function isInLoop({ address = '' }: Failure): boolean {
  return blockAddressOf(address) !== address;
}
