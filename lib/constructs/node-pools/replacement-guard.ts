import type { TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { evaluated, exactText, expression } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { keepLifecycle } from '../shared/lifecycle';
import { RunStamp } from '../shared/run-stamp';

export interface ReplacementGuardProps {
  readonly clusterId: string;
  readonly pools: readonly TerraformResource[];
  /** Another layout puts other pools in the place of these, which counts as a replacement. */
  readonly layout: string;
}

/**
 * Tells whether a plan replaces any of some pools, for whatever reason the provider has, and can stop
 * that plan. Nothing waits for it, so it never makes Terraform read a data source late.
 */
export class ReplacementGuard extends Construct {
  /** New when the pools come to a cluster for the first time. */
  private readonly created: RunStamp;
  /** New then too, and whenever one of them is replaced. */
  readonly replaced: RunStamp;
  private renamed?: RunStamp;
  private problem?: string;

  constructor(scope: Construct, id: string, props: ReplacementGuardProps) {
    super(scope, id);
    const pools = () => props.pools.map(addressOf);
    this.created = new RunStamp(this, 'created', () => props.clusterId);
    this.replaced = new RunStamp(this, 'replaced', () => props.layout);
    this.created.dependsOn = pools();
    keepLifecycle(this.replaced, () => ({
      // Unlike a trigger's value, this does not fire for a pool that is added or was deleted by hand.
      replace_triggered_by: pools().map((pool) => `${pool}.id`),
      postcondition: this.problem ? [this.refusal(this.problem)] : [],
    }));
  }

  /** A token for whether this plan replaces a pool of a cluster that stays. */
  get isReplacing(): string {
    return expression`${this.replaced.isNew} && !${this.created.isNew}`;
  }

  /** A token for whether that has ever happened, this plan included. */
  get hasReplaced(): string {
    return expression`${this.replaced.time} != ${this.created.time}`;
  }

  /** @param names lets a replacement pass in which these change */
  refuse(problem: string, names?: readonly string[]): void {
    this.problem = problem;
    if (!names) return;
    this.renamed = new RunStamp(
      this,
      'renamed',
      () => expression`join(",", ${names.map(evaluated)})`,
    );
    this.renamed.dependsOn = this.created.dependsOn;
  }

  private refusal(problem: string) {
    const isRenamed = this.renamed?.isNew ?? evaluated('${false}');
    return {
      condition: expression`!${RunStamp.selfIsNew} || ${this.created.isNew} || ${isRenamed}`,
      error_message: exactText(problem),
    };
  }
}
