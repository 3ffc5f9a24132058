import { describeOperation, errorReply, sameId } from '../support';
import type { ArmRequest, ArmStandIn, Operation, Reply } from '../support';
import { describeMembers } from './scenarios';
import type { Member, Scenario, Step } from './scenarios';
import { stamp } from './subjects';
import type { Subject } from './subjects';

export const FAULTS = [
  'overlap',
  'cycle',
  'bystander changed',
  'old pool went early',
  'wrong result',
] as const;
export type Fault = (typeof FAULTS)[number];

/** How one step of one scenario went. */
export interface Verdict {
  /** 0 for the first apply. */
  readonly index: number;
  /** The members at the last apply that succeeded, and those asked for now. */
  readonly before: readonly Member[];
  readonly after: readonly Member[];
  /** The apply before this one failed. */
  readonly resumes: boolean;
  readonly faults: readonly Fault[];
  /** The steps and the operations, for people. */
  readonly story: string;
}

export const REFUSAL = 'RefusedForTheTest';

/** One scenario on a cluster of its own. */
export class Trial {
  readonly verdicts: Verdict[] = [];
  /** The last step that succeeded, then those that failed since. */
  private history: Step[] = [{ members: [] }];
  private writes: ArmRequest[] = [];
  private isAbandoned = false;

  constructor(
    readonly cluster: string,
    readonly subject: Subject,
    private readonly scenario: Scenario,
    private readonly arm: ArmStandIn,
  ) {
    if (!scenario[0]?.declaresCluster) arm.seed(this.clusterId);
  }

  get clusterId(): string {
    return this.subject.clusterId(this.cluster);
  }

  get isOver(): boolean {
    return this.isAbandoned || this.verdicts.length === this.scenario.length;
  }

  /** What to declare now. A trial that is over stays as it was. */
  get step(): Step {
    return (this.isOver ? this.history.at(-1) : this.scenario[this.verdicts.length]) as Step;
  }

  /** Sees each write to the cluster, and refuses the one that the step names. */
  intercept(write: ArmRequest): Reply | undefined {
    const isRefused = this.writes.push(write) - 1 === this.step.refusedWrite;
    return isRefused ? errorReply(400, REFUSAL, 'The quota is used up.') : undefined;
  }

  abandonAtCycle(): void {
    this.record(['cycle'], []);
    this.isAbandoned = true;
  }

  judge(): void {
    if (this.isOver) return;
    const { step, arm } = this;
    const onCluster = { parent: this.clusterId };
    const operations = arm.operations(onCluster);
    const ofMembers = operations.filter(({ resourceId }) => !sameId(resourceId, this.clusterId));
    const refused = this.writes[step.refusedWrite ?? -1];
    const stamps = this.subject.stamps(arm, this.cluster).sort().join();

    const found: Record<Fault, boolean> = {
      overlap: arm.overlaps(onCluster).length > 0,
      cycle: false,
      'bystander changed': ofMembers.some(({ name }) => this.isUntouched(name.charAt(0))),
      'old pool went early': this.oldWentEarly(ofMembers),
      'wrong result': !refused && stamps !== step.members.map(stamp).sort().join(),
    };
    this.record(
      FAULTS.filter((fault) => found[fault]),
      operations,
    );
    this.history = refused ? [...this.history, step] : [step];
    this.writes = [];
  }

  private isUntouched(key: string): boolean {
    const versions = [...this.history, this.step].map(({ members }) =>
      JSON.stringify(members.find((member) => member.key === key)),
    );
    return new Set(versions).size === 1;
  }

  /** Whether a `create_before_destroy` pool was deleted before all its like were up. */
  private oldWentEarly(operations: readonly Operation[]): boolean {
    const mentions = [...this.history, this.step].flatMap(({ members }) => members);
    const createsFirst = ({ name }: Operation) =>
      mentions.every(
        ({ key, createBeforeDestroy }) => createBeforeDestroy || !name.startsWith(key),
      );
    const own = operations.filter(createsFirst);
    const firstDelete = own.find(({ kind }) => kind === 'delete');
    if (!firstDelete) return false;
    const existing = this.subject.stamps(this.arm, this.cluster);
    const isMissing = ({ key, generation, createBeforeDestroy }: Member) =>
      createBeforeDestroy && !existing.some((each) => each.startsWith(`${key}-${generation}-`));
    return (
      this.step.members.some(isMissing) ||
      own.some(({ kind, end }) => kind === 'create' && end > firstDelete.start)
    );
  }

  private record(faults: Fault[], operations: readonly Operation[]): void {
    const steps = [...this.history, this.step].map(({ members }) => describeMembers(members));
    const [before, ...attempts] = steps;
    this.verdicts.push({
      index: this.verdicts.length,
      before: this.history[0]?.members ?? [],
      after: this.step.members,
      resumes: this.history.length > 1,
      faults,
      story: `${before} => ${attempts.join(' (failed) => ')}: ${operations.map(describeOperation).join(', ')}`,
    });
  }
}
