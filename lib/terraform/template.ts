/** One piece of a Terraform string: literal text, or the inside of `${…}` or `%{…}`. */
export type TemplatePart =
  | { readonly literal: string }
  | {
      readonly expression: string;
      /** The expression without the literal text of its strings. */
      readonly code: string;
      readonly directive: boolean;
    };

const OPENER = /\$\$\{|%%\{|[$%]\{/g;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_-]*`;
const REFERENCE = new RegExp(String.raw`(?<![\p{L}\p{N}_.])(?:data\.)?${NAME}\.${NAME}`, 'gu');

export function isTemplate(text: string): boolean {
  return text.includes('${') || text.includes('%{');
}

export function splitTemplate(text: string): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let position = 0;
  for (;;) {
    OPENER.lastIndex = position;
    const opener = OPENER.exec(text);
    const literal = text.slice(position, opener?.index);
    if (literal) parts.push({ literal });
    if (!opener) return parts;

    const start = opener.index + opener[0].length;
    if (opener[0].length === 3) {
      parts.push({ literal: opener[0].slice(1) });
      position = start;
    } else {
      const { end, code } = scanExpression(text, start);
      parts.push({ expression: text.slice(start, end), code, directive: opener[0] === '%{' });
      position = end + 1;
    }
  }
}

/** Finds the brace that closes an expression, passing over nested braces and strings. */
function scanExpression(text: string, start: number): { end: number; code: string } {
  const open: ('code' | 'string')[] = ['code'];
  let code = '';
  let codeStart = start;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (open.at(-1) === 'string') {
      if (character === '\\') index++;
      else if (text.startsWith('$${', index) || text.startsWith('%%{', index)) index += 2;
      else if (text.startsWith('${', index) || text.startsWith('%{', index)) {
        open.push('code');
        index++;
      } else if (character === '"') open.pop();
      codeStart = index + 1;
    } else if (character === '"' || character === '}') {
      code += `${text.slice(codeStart, index)} `;
      codeStart = index + 1;
      if (character === '"') open.push('string');
      else open.pop();
      if (open.length === 0) return { end: index, code };
    } else if (character === '{') open.push('code');
  }
  return { end: text.length, code };
}

/** The names in a bare expression that could be block addresses. */
export function referencesInCode(code: string): string[] {
  return code.match(REFERENCE) ?? [];
}

export function referencesInTemplate(text: string): string[] {
  if (!isTemplate(text)) return [];
  return splitTemplate(text).flatMap((part) => ('code' in part ? referencesInCode(part.code) : []));
}
