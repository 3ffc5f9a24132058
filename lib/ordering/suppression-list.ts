import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { annotate } from './annotations';
import { addressOf, resourcesIn } from './stack-reader';
import { suppressOn } from './suppress';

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

/** Whether suppressing a rule on a block of a stack spares it anything. */
export type IsInUse = (stack: string, block: string, rule: string) => boolean;

/** The suppressions of one `SafeOrdering`. */
export class SuppressionList {
  readonly entries: Suppression[] = [];

  write(stack: TerraformStack): void {
    for (const { rule, reason, scope = stack } of this.entries) {
      for (const resource of resourcesIn(scope)) suppressOn(resource, rule, reason);
    }
  }

  /** One that has outlived its hazard would hide the next one. */
  warnOfUnused(stacks: readonly TerraformStack[], home: TerraformStack, isInUse: IsInUse): void {
    for (const { rule, scope } of this.entries) {
      const isUsed = (scope ? [scope] : stacks)
        .flatMap(resourcesIn)
        .some((resource) =>
          isInUse(TerraformStack.of(resource).node.path, addressOf(resource), rule),
        );
      if (isUsed) continue;
      const where = scope ? ` at ${scope.node.path}` : '';
      annotate(home, 'warning', `The suppression of ${rule}${where} matches nothing. Remove it.`);
    }
  }
}
