import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { replaceSymbols } from '../terraform/symbols';
import { spellingOf } from '../terraform/values';
import { StackOrdering } from './stack-ordering';
import { splitAtTokens } from './token-markers';
import { TokenResolver } from './token-resolver';

/** What can be told of text with tokens before Terraform runs. */
export interface KnownText {
  /** With the variables' defaults, and `…` for each part that is unknown. */
  readonly shown: string;
  /** Its least length with those defaults. */
  readonly likelyLength: number;
  /** Its least length whatever the variables are. */
  readonly certainLength: number;
}

/** Call it once the stack is ordered, as in a validation. */
export function knownText(scope: IConstruct, text: string): KnownText {
  const tokens = new TokenResolver(TerraformStack.of(scope));
  const { estate } = StackOrdering.of(scope);
  const templates = splitAtTokens(text).map((part) => tokens.resolve(part) as string);
  const spelling = spellingOf(estate?.evaluate(templates.join(''))) ?? '';
  // The estate puts defaults into text, but into nothing that is computed from it.
  const lengths = templates.map((template) => estate?.evaluate(`\${length("${template}")}`));
  return {
    shown: estate?.conceal(replaceSymbols(spelling, () => '…')) ?? '',
    likelyLength: replaceSymbols(spelling, () => '').length,
    certainLength: lengths.reduce<number>((sum, n) => sum + (typeof n === 'number' ? n : 0), 0),
  };
}
