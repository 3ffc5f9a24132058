import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import type { Json } from '../terraform/json';
import { InputError } from '../terraform/input-error';
import { MAX_NESTING } from '../terraform/syntax/scanner';
import { JSON_LIMIT, type Limit, refuseSize, tooManyValues } from './limits';
import { explainText } from './mistakes';
import type { SourceFile } from '../terraform/syntax/source-file';

const PROBLEMS: Readonly<Record<string, string>> = {
  InvalidCommentToken: 'JSON has no comments; use a property named "//"',
  PropertyNameExpected: 'a name in double quotes should stand here',
  ValueExpected: 'a value should stand here',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  EndOfFileExpected: 'more text follows the end of the document',
  UnexpectedEndOfString: 'a string is not closed on its line',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a tab or another control character',
  InvalidSymbol: 'this is neither a number, true, false, null, nor text in straight double quotes',
};

const WRITE_AGAIN =
  'Correct it, or write it again with `cdktf synth` or `terraform show -json PLAN`.';

/** @param isGenerated whether Terraform or CDKTF may have written it, and could again */
export function parseJson(source: SourceFile, limit = JSON_LIMIT, isGenerated = true): Json {
  refusePastLimits(source, limit);
  try {
    return JSON.parse(source.text) as Json;
  } catch {
    // The engine's own message quotes the text, which may be a secret.
    if (!isGenerated) throw new InputError(explainSyntax(source));
    throw new InputError(explainText(source) ?? `${explainSyntax(source)} ${WRITE_AGAIN}`);
  }
}

function refusePastLimits(source: SourceFile, limit: Limit): void {
  const { path, text } = source;
  refuseSize(path, text.length, limit);
  let values = 0;
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (isInString) {
      if (character === '\\') at++;
      else if (character === '"' || character === '\n') isInString = false;
    } else if (character === '"') isInString = true;
    else if (character === ',' && ++values >= limit.values) throw tooManyValues(path, limit);
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > MAX_NESTING) {
      throw new InputError(
        explainText(source) ??
          `${source.at(at)}: Values nest deeper than the limit of ${MAX_NESTING}. Flatten this one.`,
      );
    }
  }
}

function explainSyntax(source: SourceFile): string {
  const { offset, length, code } = firstError(source.text);
  const isAtEnd = source.text.slice(offset + length).trim() === '';
  const isCutShort = isAtEnd && (length === 0 || code === 'UnexpectedEndOfString');
  const followsComma = source.text.slice(0, offset).trimEnd().endsWith(',');

  let problem = PROBLEMS[code] ?? 'this is not allowed here';
  if (isCutShort) problem = 'the file ends too early';
  else if (followsComma && /[\]}]/.test(source.text.charAt(offset))) {
    problem = 'the last item must not end in a comma';
  }
  return `${source.at(offset)}: Broken JSON: ${problem}.`;
}

function firstError(text: string): { offset: number; length: number; code: string } {
  let first = { offset: 0, length: 1, code: '' };
  // The parser recovers from errors, and only an exception stops it.
  const stop = new Error();
  try {
    const onError = (code: ParseErrorCode, offset: number, length: number) => {
      first = { offset, length, code: printParseErrorCode(code) };
      throw stop;
    };
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    if (error !== stop) throw error;
  }
  return first;
}
