import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { TokenResolver } from '../../ordering/token-resolver';

/** The address of the resource, of one type and in the same stack, whose attribute a value is. */
export function referredResource(
  scope: IConstruct,
  type: string,
  value: string,
): string | undefined {
  const text = new TokenResolver(TerraformStack.of(scope)).resolve(value);
  const reference = new RegExp(String.raw`^\$\{(${type}\.[\w-]+(\[(\d+|"[^"$]*")\])?)\.\w+\}$`);
  return typeof text === 'string' ? reference.exec(text)?.[1] : undefined;
}
