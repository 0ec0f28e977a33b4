// The strings of a chunk, before a call has numbered them.

import type { NumberOf } from './column';
import { textAt, type Texts } from './texts';

export type Strings = (numberOf: NumberOf) => Uint32Array;

export const stringsOfList =
  (list: readonly string[]): Strings =>
  (numberOf) =>
    Uint32Array.from(list, (text) => numberOf(text));

export const stringsOfTexts = (texts: Texts): Strings =>
  stringsOfList(Array.from({ length: texts.count }, (_, i) => textAt(texts, i)));
