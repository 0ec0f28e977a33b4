// The parts of the package that are loaded at their first use. They are half of its files, and a
// program that works on typed arrays alone would wait for them at every start.

/* eslint-disable @typescript-eslint/no-require-imports */
import type * as ColumnWriters from '../columns/writers';
import type * as Notation from '../text/notation';
import type * as Decimals from './decimals';
import type * as Formulas from './formula';

function late<T>(load: () => T): () => T {
  // Jest can forget modules between tests, and a later load would bring second copies of our classes.
  let loaded = process.env.JEST_WORKER_ID ? load() : undefined;
  return () => (loaded ??= load());
}

export const columnWriters = late(() => require('../columns/writers') as typeof ColumnWriters);
export const notations = late(() => require('../text/notation') as typeof Notation);
export const decimals = late(() => require('./decimals') as typeof Decimals);
export const formulas = late(() => require('./formula') as typeof Formulas);
