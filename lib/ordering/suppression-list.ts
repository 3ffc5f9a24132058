import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Spared } from '../review/driver';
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

/** The suppressions of one `SafeOrdering`. */
export class SuppressionList {
  readonly entries: Suppression[] = [];

  write(stack: TerraformStack): void {
    for (const { rule, reason, scope = stack } of this.entries) {
      for (const resource of resourcesIn(scope)) suppressOn(resource, rule, reason);
    }
  }

  /** One that has outlived its hazard would hide the next one. */
  warnOfUnused(stacks: readonly TerraformStack[], home: TerraformStack, spared: Spared): void {
    for (const { rule, scope } of this.entries) {
      const named = spared(rule)?.map(({ stack, block }) => `${stack} ${block?.address ?? ''}`);
      if (!named) continue;
      const wouldBeReported = new Set(named);
      const isUsed = (scope ? [scope] : stacks)
        .flatMap(resourcesIn)
        .some((resource) =>
          wouldBeReported.has(`${TerraformStack.of(resource).node.path} ${addressOf(resource)}`),
        );
      if (isUsed) continue;
      const where = scope ? ` at ${scope.node.path}` : '';
      annotate(home, 'warning', `The suppression of ${rule}${where} matches nothing. Remove it.`);
    }
  }
}
