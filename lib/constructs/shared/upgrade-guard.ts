// A guard compares a plan with what it stored in the last apply, so it is blind in the apply of the
// upgrade that brings it. But every release has listed a queue's members in its anchor. In that one
// apply the anchor keeps the old list, and stops a plan in which one member goes and another comes.
import type { TerraformStack } from 'cdktf';
import { addressOf } from '../../ordering/stack-reader';
import type { AnchoredQueue } from '../../ordering/stack-writer';
import { keepLifecycle } from './lifecycle';
import { adoptedIn } from './moves';
import { formerAddressesOf } from './renaming';
import { RunStamp } from './run-stamp';

export function guardUpgrade(stack: TerraformStack, queues: readonly AnchoredQueue[]): void {
  const leading = queues.filter(({ anchor }) => anchor.terraformResourceType === 'null_resource');
  if (leading.length === 0) return;
  const adopted = new Set(adoptedIn(stack));
  for (const queue of leading) {
    const addresses = queue.members.map(addressOf);
    guardQueue(
      queue,
      addresses.filter((address) => adopted.has(address)),
    );
  }
}

/** @param adopted the members that are new to the queue only because they are moved or imported */
function guardQueue({ anchor, edit, members }: AnchoredQueue, adopted: readonly string[]): void {
  const stamp = new RunStamp(anchor, 'members');
  stamp.addOverride('triggers_replace', edit.value);
  stamp.overrideLogicalId(edit.name.replace('safe_order_anchor', 'upgrade_guard'));
  keepLifecycle(stamp, { create_before_destroy: true });

  // Addresses need no escaping, and plain text is far quicker to synthesize than tokens.
  const renamed = members.flatMap((member) =>
    formerAddressesOf(member).map((former) => `"${former}" = "${addressOf(member)}"`),
  );
  const listed = 'split(",", self.triggers.members)';
  const before =
    renamed.length > 0 ? `[for it in ${listed} : lookup({${renamed.join(', ')}}, it, it)]` : listed;
  const now = `split(",", ${addressOf(stamp)}.triggers_replace.members)`;
  const gone = `join(", ", setsubtract(${before}, ${now}))`;
  const added = `join(", ", setsubtract(${now}, concat(${before}, ${JSON.stringify(adopted)})))`;
  keepLifecycle(anchor, {
    // A stamp that is only created triggers nothing. From then on, each new list replaces both.
    ignore_changes: ['triggers'],
    replace_triggered_by: [addressOf(stamp)],
    postcondition: [
      {
        condition: `\${!(${stamp.isNew}) || ${gone} == "" || ${added} == ""}`,
        error_message:
          `This plan removes \${${gone}} and adds \${${added}}. The library cannot make that safe in ` +
          'the apply that first brings its guards, such as that of an upgrade. Take the change back, ' +
          `apply, and then make it. To go ahead without the guards, plan with -replace=${addressOf(anchor)}.`,
      },
    ],
  });
}
