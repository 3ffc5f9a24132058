import { type IResolveContext, Lazy, Token, Tokenization } from 'cdktf';

// CDKTF passes strings to Terraform unescaped, and its HCL output treats quotes and backslashes
// differently from its JSON. What this file writes means the same in both.

/** Text, a list of text or a map. Any of them may be, or contain, tokens. */
export type Value =
  string | readonly string[] | Readonly<Record<string, string | readonly string[]>>;

const TOKEN_MARKER = /(\$\{\w+\[[\w:.-]+\]\})/;

/** The HCL output also takes a leading bracket for the start of an expression. */
const SPECIAL = /["\\$%\p{Cc}]+|^[[{]/gu;

const SHORT_ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\n': '\\n' };

/** A Terraform string whose value is exactly this text, with its tokens filled in. */
export function exactText(text: string): string {
  return Lazy.stringValue({ produce: (context) => template(text, context) });
}

/**
 * A Terraform expression, as a token, with each value written in as data:
 * ``expression`jsonencode(${args})` ``.
 */
export function expression(source: TemplateStringsArray, ...values: Value[]): string {
  return Lazy.stringValue({
    produce: (context) =>
      `\${${String.raw(source, ...values.map((value) => literal(value, context)))}}`,
  });
}

/** Turns a hand-written `${…}` into a token, so that it is evaluated and not taken for text. */
export function evaluated(text: string): string {
  return text.includes('${') ? Lazy.stringValue({ produce: () => text }) : text;
}

/** The source of a Terraform expression that holds no text of the user's. */
export type Code = string;

/** A token for the value of such an expression. */
export function valueOf(code: Code): string {
  return evaluated(`\${${code}}`);
}

function literal(value: Value, context: IResolveContext): string {
  if (typeof value === 'string') return `"${template(value, context)}"`;
  if (isList(value)) {
    const items = value.map((item) =>
      isListToken(item) ? resolved([item], context) : literal(item, context),
    );
    return value.some(isListToken) ? `flatten([${items.join(', ')}])` : `[${items.join(', ')}]`;
  }
  if (Token.isUnresolved(value)) return resolved(value, context);
  const entries = Object.entries(value).map((entry) =>
    entry.map((part) => literal(part, context)).join(' = '),
  );
  return `{${entries.join(', ')}}`;
}

/** A token for a whole list or map resolves to a reference or, if it is lazy, to the collection. */
function resolved(token: Value, context: IResolveContext): string {
  const value: unknown = context.resolve(token);
  return JSON.stringify(value).replace(
    /"(?:[^"\\]|\\.)*"/g,
    (quoted) => `"${escapeUnlessExpression(JSON.parse(quoted) as string)}"`,
  );
}

function template(text: string, context: IResolveContext): string {
  return text
    .split(TOKEN_MARKER)
    .map((piece, index) =>
      index % 2 === 1 && Token.isUnresolved(piece)
        ? escapeUnlessExpression(String(context.resolve(piece)))
        : // A number token hides among ordinary characters.
          String(context.resolve(escapeText(piece))),
    )
    .join('');
}

/** A lazy token can resolve to plain text. */
function escapeUnlessExpression(text: string): string {
  return text.includes('${') ? text : escapeText(text);
}

/** Text without tokens, as part of a Terraform string. */
export function escapeText(text: string): string {
  return text.replace(SPECIAL, quoted);
}

/** Inside an interpolation, both of Terraform's syntaxes read a quoted string alike. */
export function quoted(text: string): string {
  return `\${"${text.replace(/["\\\p{Cc}]/gu, escapeCharacter)}"}`;
}

function escapeCharacter(character: string): string {
  return SHORT_ESCAPES[character] ?? unicodeEscape(character);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function isList(value: Value): value is readonly string[] {
  return Array.isArray(value);
}

function isListToken(item: string): boolean {
  return Tokenization.reverseList([item]) !== undefined;
}
