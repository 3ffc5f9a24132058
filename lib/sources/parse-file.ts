import { parseHcl } from '../terraform/syntax/hcl';
import { parseJsonSyntax } from '../terraform/syntax/json';
import type { SourceFile } from '../terraform/syntax/source-file';
import type { FileSyntax } from '../terraform/syntax/tree';
import { HCL_LIMIT, JSON_LIMIT, type Limit, refuseSize, tooManyValues } from './limits';
import { parseJson } from './parse-json';

type Language = FileSyntax['language'];

export function languageOf(path: string): Language {
  return path.endsWith('.json') ? 'json' : 'hcl';
}

export function limitFor(language: Language): Limit {
  return language === 'json' ? JSON_LIMIT : HCL_LIMIT;
}

/** Parses a file of Terraform's language, in either syntax. */
export function parseFile(source: SourceFile, language = languageOf(source.path)): FileSyntax {
  if (language === 'json') {
    parseJson(source, JSON_LIMIT);
    return parseJsonSyntax(source);
  }
  const { path, text } = source;
  refuseSize(path, text.length, HCL_LIMIT);
  // A comma or a line break ends every value but the last of its brackets.
  let values = 0;
  for (const separator of text.length > HCL_LIMIT.values ? [',', '\n'] : [])
    for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1))
      if (++values > HCL_LIMIT.values) throw tooManyValues(path, HCL_LIMIT);
  return parseHcl(source);
}
