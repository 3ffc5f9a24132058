import { Lazy, Token } from 'cdktf';
import { quoted } from '../../fallback/terraform-text';
import { splitAtTokens } from '../../ordering/token-markers';
import { asText } from './tokens';

/** What CDKTF's HCL renderer would mangle, or take for an expression. */
const UNSAFE_IN_HCL = /^[[{]|["\\\p{Cc}]|[$%]\{/u;

/** Makes Terraform read text as text, `${` and `%{` included. Tokens in it stay tokens. */
export function literal(text: string): string {
  const parts = splitAtTokens(asText(text));
  const escaped = parts.map((part, index) =>
    index % 2 === 1 ? part : escape(part, index < parts.length - 1),
  );
  if (parts.length === 1 || escaped.join('') === text) return escaped.join('');
  // CDKTF would take a token that follows `$${` to be inside an expression, so each is resolved alone.
  return Lazy.stringValue({
    produce: (context) =>
      escaped
        .map((part, index) => (index % 2 === 1 ? String(context.resolve(part)) : part))
        .join(''),
  });
}

/** `literal`, for every string and key in a structure. */
export function literals<T>(value: T): T;
export function literals(value: unknown): unknown {
  if (typeof value === 'string') return literal(value);
  if (Array.isArray(value)) return value.map((item: unknown) => literals(item));
  if (typeof value !== 'object' || value === null || Token.isUnresolved(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [literal(key), literals(item)]),
  );
}

function escape(text: string, precedesToken: boolean): string {
  const escaped = text.replace(/([$%])\{/g, '$1$1{');
  if (writesHcl() && UNSAFE_IN_HCL.test(text)) return quoted(escaped);
  // A dollar sign would turn the token's own `${` into an escape.
  return precedesToken ? escaped.replace(/\$+$/, quoted) : escaped;
}

/** How `cdktf synth --hcl` tells the app. */
function writesHcl(): boolean {
  return ['true', '1'].includes(process.env.SYNTH_HCL_OUTPUT ?? '');
}
