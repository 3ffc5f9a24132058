import { type App, Aspects, type IAspect, TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { SEVERITIES } from '../planner/findings';
import type { Rule, Severity } from '../planner/rule';
import { builtInRules } from '../providers';
import { CONSTRUCT_DEPENDENCY } from './construct-dependencies';
import { type OrderingFinding, ReviewPass } from './review-pass';
import { StackOrdering } from './stack-ordering';
import { resourcesIn } from './stack-reader';
import { suppressOn } from './suppress';
import { stacksIn } from './survey';

/** A decision to live with a hazard. It is neither reported nor repaired. */
export interface Suppression {
  /** The rule's ID. */
  readonly rule: string;
  /** Why it is safe here. It is written into the output, where `safe-order check` honours it too. */
  readonly reason: string;
  /**
   * The resource or construct that it covers.
   * @default everything
   */
  readonly scope?: IConstruct;
}

/** Props of `SafeOrdering`. */
export interface SafeOrderingProps {
  /**
   * Adds the missing edges, anchors and timeouts. It never changes an address, an argument or a
   * timeout that is set.
   * @default false: findings are only reported
   */
  readonly fix?: boolean;
  /**
   * Fails the synthesis when a finding of this severity or a higher one is left unrepaired.
   * @default findings are only annotations
   */
  readonly failOn?: Severity;
  /**
   * Rules of your own, for any provider.
   * @default only the built-in rules
   */
  readonly rules?: readonly Rule[];
  /**
   * Applies go through `safe-terraform`. What it cures is marked as covered, and fails nothing.
   * @default false
   */
  readonly gate?: boolean;
  /** @default none */
  readonly suppress?: readonly Suppression[];
}

/**
 * An Aspect that finds the known ordering hazards in a stack, and can repair them. Add it to a stack,
 * or use `applyTo` for a whole app.
 */
export class SafeOrdering implements IAspect {
  /**
   * Reviews every stack of an app, later ones included, and the order between them. CDKTF never runs
   * an Aspect that is added to the app itself.
   */
  static applyTo(app: App, props: SafeOrderingProps = {}): SafeOrdering {
    const ordering = new SafeOrdering(props);
    ordering.pass.spansStacks = true;
    const attach = () => {
      for (const aspects of stacksIn(app).map((stack) => Aspects.of(stack))) {
        if (!aspects.all.includes(ordering)) aspects.add(ordering);
      }
    };
    attach();
    // CDKTF has no hook that runs once all stacks exist.
    const synth = app.synth.bind(app);
    app.synth = () => {
      attach();
      synth();
    };
    return ordering;
  }

  private readonly pass: ReviewPass;
  private readonly ruleIds = new Set([CONSTRUCT_DEPENDENCY]);
  private readonly suppressions: Suppression[] = [];
  private readonly failOn?: Severity;
  private readonly stacks = new Set<TerraformStack>();

  constructor(props: SafeOrderingProps = {}) {
    const rules = [...builtInRules, ...(props.rules ?? [])];
    for (const { id } of rules) {
      if (typeof id !== 'string' || id === '' || this.ruleIds.has(id)) {
        throw refusal("a rule's id", id, 'Give each rule an ID that no other has.');
      }
      this.ruleIds.add(id);
    }
    if (props.failOn !== undefined && !SEVERITIES.includes(props.failOn)) {
      throw refusal('failOn', props.failOn, `Use one of ${SEVERITIES.join(', ')}.`);
    }
    this.failOn = props.failOn;
    this.pass = new ReviewPass(rules, props.fix ?? false, props.gate ?? false);
    for (const suppression of props.suppress ?? []) this.suppress(suppression);
  }

  /** What the last synthesis found, repaired or not. */
  get findings(): readonly OrderingFinding[] {
    return this.pass.findings;
  }

  /** Accepts a hazard. */
  suppress(suppression: Suppression): this {
    const { rule, reason } = suppression;
    if (!this.ruleIds.has(rule)) {
      throw refusal('the rule to suppress', rule, 'Copy the ID in brackets from the finding.');
    }
    if (typeof reason !== 'string' || reason.trim() === '') {
      throw refusal(`the reason to suppress ${rule}`, reason, 'Say why it is safe here.');
    }
    this.suppressions.push(suppression);
    return this;
  }

  /** Called by CDKTF. */
  visit(node: IConstruct): void {
    if (TerraformStack.isStack(node)) {
      if (!this.stacks.has(node)) this.attachTo(node);
      StackOrdering.of(node).review(this.pass);
    } else if (!this.stacks.has(TerraformStack.of(node))) {
      throw new Error(
        `${node.node.path}: SafeOrdering needs a whole stack. Add it to the stack, and suppress ` +
          'findings in the parts that it should leave alone.',
      );
    }
  }

  private attachTo(stack: TerraformStack): void {
    this.stacks.add(stack);
    // The first stack to be planned has the others read too, before any Aspect has visited them.
    for (const each of stacksIn(stack.node.root)) {
      if (each !== stack && !Aspects.of(each).all.includes(this)) continue;
      StackOrdering.of(each).beforePlanning(this.writeSuppressions);
    }
    const { failOn } = this;
    if (failOn) stack.node.addValidation({ validate: () => this.pass.failures(stack, failOn) });
  }

  private readonly writeSuppressions = (stack: TerraformStack): void => {
    for (const { rule, reason, scope = stack } of this.suppressions) {
      for (const resource of resourcesIn(scope)) suppressOn(resource, rule, reason);
    }
  };
}

function refusal(subject: string, value: unknown, remedy: string): Error {
  return new Error(`SafeOrdering: ${subject} is ${JSON.stringify(value)}. ${remedy}`);
}
