import { collectionFunctions } from './collections';
import { encodingFunctions } from './encodings';
import { format, formatList } from './format';
import type { Functions } from './function';
import { numberFunctions } from './numbers';
import { stringFunctions } from './strings';

/** The pure functions. The result of any other is a symbol. */
export const FUNCTIONS: Functions = {
  ...collectionFunctions,
  ...encodingFunctions,
  ...numberFunctions,
  ...stringFunctions,
  format,
  formatlist: formatList,
};
