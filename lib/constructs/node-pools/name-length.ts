import type { TerraformResource } from 'cdktf';
import { annotate } from '../../ordering/annotations';
import { StackOrdering } from '../../ordering/stack-ordering';
import { splitAtTokens } from '../../ordering/token-markers';
import { TokenResolver } from '../../ordering/token-resolver';
import { replaceSymbols } from '../../terraform/symbols';
import { spellingOf } from '../../terraform/values';

/**
 * Holds a name with tokens to its limit at synthesis, as far as it can be worked out by then. One
 * that is too long only with the variables' defaults is a warning, since they may be overridden.
 * @param suffix how many characters will be appended
 */
export function limitLength(pool: TerraformResource, name: string, suffix: number, limit: number) {
  const validate = () => {
    const tokens = new TokenResolver(pool.cdktfStack);
    const { estate } = StackOrdering.of(pool);
    const templates = splitAtTokens(name).map((part) => tokens.resolve(part) as string);
    // The estate puts defaults into text, but into nothing that is computed from it.
    const spelling = spellingOf(estate?.evaluate(templates.join(''))) ?? '';
    const likely = replaceSymbols(spelling, () => '').length + suffix;
    if (likely <= limit) return [];
    const certain = templates
      .map((template) => estate?.evaluate(`\${length("${template}")}`))
      .reduce<number>((sum, length) => sum + (typeof length === 'number' ? length : 0), suffix);

    const added = suffix > 0 ? ` with the ${suffix} that createBeforeDestroy adds` : '';
    const problem =
      `name "${estate?.conceal(replaceSymbols(spelling, () => '…')) ?? ''}" comes to at least ${likely} characters${added}, ` +
      `and a pool's name can have ${limit}. Shorten it.`;
    if (certain > limit) return [`The ${problem}`];
    annotate(pool, 'warning', `Unless the variables are overridden, the ${problem}`);
    return [];
  };
  pool.node.addValidation({ validate });
}
