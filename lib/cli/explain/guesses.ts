// Puts a guess into words.
import { nameInLog } from '../../analysis/failures/apply-log';
import { type Circumstances, showsStart } from '../../analysis/failures/circumstances';
import type { Cause, Guess } from '../../analysis/failures/guess';
import { listed } from '../../analysis/findings';
import { sortedUnique } from '../../terraform/collections';

export interface Advice {
  readonly title: string;
  /** What the log shows, which is no guess. */
  readonly seen: string;
  readonly steps: readonly string[];
  /** A lasting fault fits the log as well as the guess does. */
  readonly isOpen?: boolean;
}

const SECOND_TRY =
  '`safe-terraform apply` (or `safe-tofu`) sends such a change once more, alone, where that cannot make a duplicate. If it then passes, you get the rule to put into safe-order.json.';
const SHARED_TURNS =
  'If other applies write to the same parent, run them all with `safe-terraform`, a `takesTurns` rule and shared `locks`.';

const WAITED_FOR_OTHERS =
  'If it passes with -parallelism=1, it was waiting for them: order them with depends_on.';

const TEST =
  'Wait a few minutes, and apply again. If it fails in the same way, it is no race: check the names, values and permissions. Otherwise:';
const WHOLE_LOG = 'Pass the whole log, with its progress lines, for a better guess.';

/** `first` is a step that the test of an open guess replaces. */
type Wording = (
  others: string,
  isOtherUnit: boolean,
) => Omit<Advice, 'isOpen'> & { first?: string };

const WORDINGS: Readonly<Record<Cause, Wording>> = {
  overlap: (others, isOtherUnit) => ({
    title: 'changes that ran at the same time collided',
    seen: others
      ? `It ran at the same time as ${others}.`
      : 'The error speaks of a conflict. The log does not show with what: it may be another apply.',
    steps: isOtherUnit
      ? ['Order the units with a `dependencies` block.', SHARED_TURNS]
      : [
          SECOND_TRY,
          'Or let them take turns with depends_on. If it also fails with -parallelism=1, this guess is wrong.',
        ],
  }),
  'unseen-writer': () => ({
    title: 'something else was changing the same object',
    seen: 'The error speaks of a conflict, and the log shows nothing that ran beside it.',
    steps: [
      'Wait a moment, and apply again. An earlier operation may still be running in the service.',
      SHARED_TURNS,
    ],
  }),
  throttled: () => ({
    title: 'too many requests at once',
    seen: 'The error speaks of a limit on the rate of requests.',
    steps: ["Apply again with a lower -parallelism, or raise the provider's retries."],
  }),
  'too-early': (others, isOtherUnit) => ({
    title: 'it started before something that it needs',
    seen: `The error says that something is missing or not allowed, and ${others} finished only after it had started.`,
    steps: isOtherUnit
      ? ['Make its unit wait for the other with a `dependencies` block.']
      : [
          `Give it a depends_on on ${others}. If a second apply fails in the same way, this guess is wrong.`,
          SECOND_TRY,
        ],
  }),
  lag: (others) => ({
    title: 'what it needs was done, but had not taken effect yet',
    seen: others
      ? `${others} had finished before it started, so another depends_on will not help.`
      : 'The error says that something is not ready yet.',
    first: 'Wait a few minutes, and apply again. If it fails in the same way, this guess is wrong.',
    steps: [
      '`safe-terraform apply` (or `safe-tofu`) sends a refused change again for a few minutes after a grant. Elsewhere, put a time_sleep between the two.',
    ],
  }),
  'deleted-too-early': (others) => ({
    title: 'it was deleted while something still used it',
    seen: `Its delete was refused, and ${others} finished only after that had started.`,
    first: 'Wait a few minutes, since some services let go late, and apply again.',
    steps: [
      `Terraform deletes in reverse order, so for the next time give ${others} a depends_on on it, and apply that before you destroy.`,
    ],
  }),
  'deleted-before-update': (others) => ({
    title: 'it was deleted before the update that stops using it',
    seen: `Its delete was refused, and the planned update of ${others} never started. Terraform deletes first.`,
    steps: [
      `Put it back in the configuration, apply the update of ${others}, and remove it in a second apply.`,
      'For the next time, set `lifecycle { create_before_destroy = true }` on it, and apply that before you remove it. Terraform then updates first.',
    ],
  }),
  'needs-deleted': (others) => ({
    title: 'it still needed something that this apply had deleted',
    seen: `The error says that something is missing, and quotes the ID of the deleted ${others}.`,
    steps: [
      `If the plan replaces ${others}, set \`lifecycle { create_before_destroy = true }\` there, with a name that the old and the new one do not share.`,
      'If the plan only removes it, stop using it in one apply, and remove it in the next.',
    ],
  }),
  'deleted-too-late': (others) => ({
    title: 'what held it was deleted first',
    seen: `This run has deleted ${others}, which may have taken it along.`,
    steps: [
      'Run it again: the refresh drops what is gone from the state.',
      `Terraform deletes in reverse order, so for the next time give it a depends_on on ${others}.`,
    ],
  }),
  'delete-lag': (others) => ({
    title: 'the service lets go some time after a delete',
    seen: others
      ? `${others} had finished before it started, so another depends_on will not help.`
      : 'The error says that it is in use, and the log shows nothing that used it.',
    first:
      'Wait, and apply again. If it keeps failing, look for a user outside this configuration.',
    steps: [
      'For the next time, put a time_sleep with a destroy_duration between the two. Where a service takes hours or days, leave the object behind with a `removed` block.',
    ],
  }),
  lingering: () => ({
    title: 'the old object of that name was not gone yet',
    seen: 'The error says that it is still being deleted, or is kept for recovery.',
    steps: [
      'Wait until the service has removed it, or purge it, and apply again.',
      'For the next time, give each new one a name of its own.',
    ],
  }),
  vanished: () => ({
    title: 'it was written, and then overwritten or not yet visible',
    seen: 'When the provider read the object back, it did not find it as written.',
    steps: [
      'If it exists and the state lacks it, import it. Otherwise a change to the same parent overwrote it, and others may be lost too: run a plan, and let the changes take turns.',
      SECOND_TRY,
    ],
  }),
  'not-ready': (others) => ({
    title: 'something that it needs was not ready yet',
    seen: others
      ? `${others} finished after it had started, but the error does not mention that.`
      : 'The error says that something is missing, unavailable or not allowed.',
    steps: [
      'Give it a depends_on on what it missed, or a time_sleep if it has one. If it missed what it had just written, let changes of its type take turns.',
    ],
  }),
  unseen: (others) => ({
    title: 'it refers to something new, which the service did not see yet',
    seen: `The error calls a value invalid.${others && ` It seems to speak of ${others}, which this apply has made.`}`,
    steps: ['Give it a depends_on on what it refers to, or a time_sleep if it has one.'],
  }),
  overloaded: (others) => ({
    title: 'changes collided inside the service',
    seen: `The error is the service's own fault.${others && ` It ran at the same time as ${others}.`}`,
    steps: [
      'If the object was made all the same, import it.',
      'Let the changes take turns, with depends_on or a `takesTurns` rule for `safe-terraform`.',
    ],
  }),
  'must-create-first': () => ({
    title: 'a replacement deleted the old object while it was in use',
    seen: 'Its delete was refused. Terraform deletes what it replaces before it points the users at the new one.',
    steps: [
      'If the plan replaces it, set `lifecycle { create_before_destroy = true }` on it, with a name that the old and the new one do not share.',
      'If the plan only removes it, detach it from its users in one apply, and remove it in the next.',
    ],
  }),
  'must-delete-first': (others) => ({
    title: 'the new object came before the old one of that name was gone',
    seen: others
      ? `${others} had not been deleted when it started.`
      : 'The error says that it exists already.',
    steps: [
      'If only its address changed, write a `moved` block. Otherwise give the new one another name, or remove create_before_destroy from it and from what depends on it.',
    ],
  }),
  'made-by-another': (others) => ({
    title: 'another change made an object of that name first',
    seen: `The error says that it exists already. Services make some objects by themselves, and ${others} ran before or beside it.`,
    steps: [
      `Import it. For the next time, have it created first: give ${others} a depends_on on it.`,
    ],
  }),
  attached: (others) => ({
    title: 'what it attaches is attached already',
    seen: `The error says so.${others && ` If ${others} frees it, that may have come too late.`}`,
    steps: [
      'If it is attached where you want it, import the attachment. If two resources attach it, keep one: taking turns will not help.',
      'To move it, detach it in one apply, and attach it in the next.',
    ],
  }),
  'read-too-early': () => ({
    title: 'a data source looked for something that was not there yet',
    seen: 'The error says that something is missing. Terraform reads a data source as early as it can, mostly during the plan.',
    steps: [
      'If this configuration creates the object, refer to its resource instead, or give the data source a depends_on on it.',
    ],
  }),
  timeout: (others) => ({
    title: `it took longer than the provider waits${others && ', perhaps for other changes'}`,
    seen: `The error speaks of a timeout. The operation may have gone on and succeeded in the service.${others && ` It ran at the same time as ${others}.`}`,
    steps: [
      ...(others ? [WAITED_FOR_OTHERS] : []),
      'Raise the limit in its `timeouts` block. A delete reads it from the state, so apply that change first.',
      'If the error still gives the same limit, the provider has it fixed in its code, and no setting helps: do that step outside Terraform.',
    ],
  }),
};

/** One advice for failures with the same cause. */
export function adviceFor(cases: readonly (Circumstances & Guess)[]): Advice {
  const { cause = 'overlap', isOpen } = cases[0] ?? {};
  const failed = new Set<unknown>(cases.map(({ change }) => change));
  const all = cases.flatMap(({ others }) => others);
  const outsiders = all.filter((other) => !failed.has(other));
  const isOtherUnit = cases.every(
    ({ failure, others }) => others.length > 0 && others.every(({ unit }) => unit !== failure.unit),
  );
  const names = sortedUnique((outsiders.length > 0 ? outsiders : all).map(nameInLog));
  const { first, steps, ...advice } = WORDINGS[cause](listed(names), isOtherUnit);
  if (!isOpen) return { ...advice, steps: first ? [first, ...steps] : steps };
  const isPart = cause !== 'read-too-early' && cases.some(({ change }) => !showsStart(change));
  return { ...advice, isOpen, steps: [TEST, ...steps, ...(isPart ? [WHOLE_LOG] : [])] };
}
