import type { Configuration } from '../terraform/configuration';
import type { Finding, Plan } from '../planner/plan';
import type { Position } from '../terraform/syntax/source-file';
import type { TerraformFile } from './terraform-file';

/** Where a resource is declared. */
export interface Place extends Position {
  /** Its path in the CDKTF app. */
  readonly construct?: string;
}

/** One root module, whichever way it was given. */
export interface Stack {
  readonly configuration: Configuration;
  /** The stacks that are deployed before it. */
  readonly dependencies: readonly string[];
  /** What could not be seen, so that a clean result is not taken for more than it is. */
  readonly notes: readonly string[];
  readonly placeOf: (address: string) => Place | undefined;
  /** The planner's findings, with advice that suits this kind of input. */
  readonly advise?: (plan: Plan) => Finding[];
}

export interface Input {
  readonly kind: 'app' | 'folder' | 'file' | 'plan';
  readonly path: string;
  readonly stacks: readonly Stack[];
  /** Set when the input is one `.tf.json` file. */
  readonly file?: TerraformFile;
}
