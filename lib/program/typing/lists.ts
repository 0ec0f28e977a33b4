// Reads the values of `isIn`. A callback runs again for each call on its table, and by then an
// iterator such as `map.keys()` is used up. So what each iterator gave is kept as long as it lives.

import { types } from 'node:util';
import { rangeError } from '../../core/arguments';
import type { Invocation } from '../terms';

/** The most that a Set can hold. It stops an endless generator before the process runs out of memory. */
const MOST_VALUES = 2 ** 24;

/** An iterator that threw is left part read, so every later use of it must throw too. */
const earlier = new WeakMap<object, { values: unknown[] } | { error: unknown }>();

function drain({ name }: Invocation, iterator: Iterator<unknown>): unknown[] {
  const values: unknown[] = [];
  for (const value of { [Symbol.iterator]: () => iterator }) {
    if (values.push(value) > MOST_VALUES) {
      throw rangeError(`${name}: an iterator may give at most ${MOST_VALUES} values`);
    }
  }
  return values;
}

export function valuesIn(call: Invocation, list: Iterable<unknown>): Iterable<unknown> {
  if (Array.isArray(list) || types.isTypedArray(list)) return list;
  const iterator = list[Symbol.iterator]();
  const before = earlier.get(iterator);
  if (before && 'error' in before) throw before.error;
  try {
    const values = drain(call, iterator);
    // Some iterators start afresh each time that they are asked for, and so are never used up.
    if (before && values.length === 0) return before.values;
    earlier.set(iterator, { values });
    return values;
  } catch (error) {
    earlier.set(iterator, { error });
    throw error;
  }
}
