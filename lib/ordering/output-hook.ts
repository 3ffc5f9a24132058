import type { TerraformStack } from 'cdktf';
import type { JsonObject } from '../terraform/json';

/** Gets the JSON, or nothing if it cannot wait for that. */
type Reader = (output?: JsonObject) => void;

/**
 * Shows a stack's JSON to a reader at the moment when CDKTF makes it, and changes nothing in it.
 * That is too late for edits, but spares a mere report the work of making the JSON a second time.
 */
export class OutputHook {
  private reader?: Reader;

  constructor(stack: TerraformStack) {
    const toTerraform = stack.toTerraform.bind(stack);
    const toHclTerraform = stack.toHclTerraform.bind(stack);
    stack.toTerraform = () => {
      const output = toTerraform() as JsonObject;
      this.release(output);
      return output;
    };
    stack.toHclTerraform = () => {
      this.release();
      return toHclTerraform();
    };
  }

  showNext(read: Reader): void {
    this.reader = read;
  }

  /** Ends the wait, if there is one. */
  release(output?: JsonObject): void {
    const { reader } = this;
    this.cancel();
    reader?.(output);
  }

  cancel(): void {
    this.reader = undefined;
  }
}
