import type { Construct } from 'constructs';
import type { Code } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { ignoreChanges } from './lifecycle';
import { StoredValue } from './stored-value';

export const THIS_RUN: Code = 'plantimestamp()';

/** For a stamp's own postcondition: whether this plan leaves it as it is. */
export const SELF_IS_OLD: Code = `self.input != ${THIS_RUN}`;

/**
 * A `terraform_data` that holds the time of the plan that created it. A condition cannot ask what a
 * plan will do, but it can ask whether a stamp is new, and so whether what replaces it has happened.
 */
export class RunStamp extends StoredValue {
  /** @param trigger called at synthesis; another value replaces the stamp */
  constructor(scope: Construct, id: string, trigger?: () => string) {
    super(scope, id, () => ({ input: `\${${THIS_RUN}}`, triggers_replace: trigger?.() }));
    ignoreChanges(this, ['input']);
  }

  /** The time of the plan that created it. */
  get time(): Code {
    return `${addressOf(this)}.input`;
  }

  /** Whether this plan creates or replaces the stamp. */
  get isNew(): Code {
    return `${this.time} == ${THIS_RUN}`;
  }
}
