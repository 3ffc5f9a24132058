import type { TerraformStack } from 'cdktf';
import type { JsonObject } from '../terraform/json';

/** Hands over a stack's JSON the next time that CDKTF makes it, which spares us making it too. */
export class OutputHook {
  private readonly original: Pick<TerraformStack, 'toTerraform' | 'toHclTerraform'>;

  /** @param receive is called once, with no JSON if CDKTF makes HCL instead */
  constructor(
    private readonly stack: TerraformStack,
    private readonly receive: (output?: JsonObject) => void,
  ) {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- they go back on the same stack
    this.original = { toTerraform: stack.toTerraform, toHclTerraform: stack.toHclTerraform };
    stack.toTerraform = () => {
      this.remove();
      const output = stack.toTerraform() as JsonObject;
      receive(output);
      return output;
    };
    stack.toHclTerraform = () => {
      this.stopWaiting();
      return stack.toHclTerraform();
    };
  }

  stopWaiting(): void {
    this.remove();
    this.receive();
  }

  remove(): void {
    Object.assign(this.stack, this.original);
  }
}
