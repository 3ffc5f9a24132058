import type { ISynthesisSession, StackAnnotation, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import type { JsonObject } from '../terraform/json';
import { annotationsIn } from './annotations';

/** How a construct takes part in a synthesis, as `TerraformAsset` does. CDKTF exports no helper for it. */
const CUSTOM_SYNTHESIS = Symbol.for('cdktf/customSynthesis');

/** Gets the JSON, or nothing if it cannot wait for that. */
type Reader = (output?: JsonObject) => void;

/**
 * Shows a stack's JSON to a reader at the moment when CDKTF makes it, and changes nothing in it.
 * That is too late for edits, but spares a mere report the work of making the JSON a second time.
 */
export class OutputHook {
  private reader?: Reader;

  constructor(private readonly stack: TerraformStack) {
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

  /** @param home a new construct of ours in the stack */
  showNext(home: Construct, read: Reader): void {
    let entry: { annotations: StackAnnotation[] } | undefined;
    Reflect.set(home, CUSTOM_SYNTHESIS, {
      onSynthesize: ({ manifest }: ISynthesisSession) => (entry = manifest.forStack(this.stack)),
    });
    this.reader = (output) => {
      read(output);
      // CDKTF has filled in the manifest by now.
      if (entry) entry.annotations = annotationsIn(this.stack);
    };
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
