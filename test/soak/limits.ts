// The limits that docs/later-changes.md states. The soak counts these and fails on anything else.
import type { Member } from './scenarios';
import type { Verdict } from './trial';

export function isKnownLimit({ before, after, faults, resumes }: Verdict): boolean {
  const successorOf = (old: Member) => after.find(({ key }) => key === old.key);
  const switches = (to: boolean) =>
    before.some(
      (old) => old.createBeforeDestroy !== to && successorOf(old)?.createBeforeDestroy === to,
    );
  const replacesCreatingFirst = before.some(
    (old) => old.createBeforeDestroy && (successorOf(old) ?? old).generation !== old.generation,
  );
  const removes = before.some((old) => !successorOf(old));
  return faults.every(
    (fault) =>
      (fault === 'cycle' && switches(true) && switches(false)) ||
      (fault === 'overlap' && resumes && replacesCreatingFirst && removes),
  );
}
