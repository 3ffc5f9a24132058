import { meansOfGate } from '../../analysis/gate-cures';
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
  const hazard = hazardOf(rule);
  const [means] = meansOfGate(hazard);
  const byGate = means === undefined ? [] : [`${gate} ${means}, with no change to the source.`];
  const edit = `${fix} repairs the source where that is safe; ${check} shows the places.`;

  if (hazard.checks.some(({ repair, isAdvice }) => repair && !isAdvice))
    return hazard.queues.length > 0 && failures.some(isInLoop)
      ? [...byGate, edit]
      : [edit, ...byGate];
  return byGate.length > 0 ? byGate : [`${check} looks for the places to change by hand.`];
}

function isSynthesized({ file }: Failure): boolean {
  return file?.endsWith('cdk.tf.json') ?? false;
}

/** No edge can order the instances of one block. */
function isInLoop({ address = '' }: Failure): boolean {
  return blockAddressOf(address) !== address;
}
