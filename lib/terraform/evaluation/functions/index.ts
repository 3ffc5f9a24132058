import type { Functions } from '../scope';
import { collectionFunctions } from './collections';
import { encodingFunctions } from './encodings';
import { fileFunctions } from './files';
import { format, formatList } from './format';
import { numberFunctions } from './numbers';
import { stringFunctions } from './strings';
import { timeFunctions } from './times';

/** The pure functions. The result of any other is a symbol. */
export const FUNCTIONS: Functions = {
  ...collectionFunctions,
  ...encodingFunctions,
  ...fileFunctions,
  ...timeFunctions,
  ...numberFunctions,
  ...stringFunctions,
  format,
  formatlist: formatList,
};
