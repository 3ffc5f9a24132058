import type { Construct } from 'constructs';
import { evaluated } from '../../fallback/terraform-text';
import { addressOf } from '../../ordering/stack-reader';
import { ignoreChanges } from './lifecycle';
import { StoredValue } from './stored-value';

const THIS_RUN = 'plantimestamp()';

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

  /** A token for the time of this plan. */
  static get now(): string {
    return evaluated(`\${${THIS_RUN}}`);
  }

  /** For the stamp's own postcondition: whether this plan creates or replaces it. */
  static get selfIsNew(): string {
    return evaluated(`\${self.input == ${THIS_RUN}}`);
  }

  /** A token for the time of the plan that created it. */
  get time(): string {
    return evaluated(`\${${addressOf(this)}.input}`);
  }

  /** A token for whether this plan creates or replaces the stamp. */
  get isNew(): string {
    return evaluated(`\${${addressOf(this)}.input == ${THIS_RUN}}`);
  }
}
