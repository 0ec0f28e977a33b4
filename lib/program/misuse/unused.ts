// Finds conditions and checks that a callback built and then lost. JavaScript takes every expression
// for true, so `a && b` gives `b`, `a ? b : c` gives `b`, and neither keeps `a`. This works through
// any helper function, because it looks at what was built and not at the callback's text.

import { typeError } from '../../core/arguments';
import type { Term } from '../terms';

/** One call of a method or function of formulas. */
export interface Built {
  name: string;
  operands: Term[];
  result: Term;
}

/** What the running callback has built so far. It is undefined outside a callback. */
let log: Built[] | undefined;

export function noteBuilt(built: Built): void {
  log?.push(built);
}

/** Runs a callback, and also gives all that it built, in order. */
export function watching<T>(callback: () => T): [given: T, built: Built[]] {
  // A callback may start another formula, whose own callbacks then run inside it.
  const outer = log;
  const built = (log = []);
  try {
    return [callback(), built];
  } finally {
    log = outer;
  }
}

const isCheck = ({ name }: Built): boolean => ['ensure', 'required', 'checkBounds'].includes(name);

/** A constant made by `lit` is left out, since it is often a default that a callback may not need. */
const isCondition = ({ name, result }: Built): boolean => result.type === 'bool' && name !== 'lit';

function unusedError(where: string, built: Built): TypeError {
  const { name } = built;
  const lost = `${name}() is no part of what the callback returns`;
  if (isCheck(built)) {
    return typeError(
      `${where}: the check ${lost}, so it would check nothing; ` +
        `use the value that it gives in place of the original, as in const a = r.a.${name}(...)`,
    );
  }
  return typeError(
    `${where}: the condition made by ${lost}. Build only the conditions that you use. ` +
      "If it went to JavaScript's &&, ||, !, ?: or if, use a.and(b), a.or(b), a.not() or when(condition, a, b)",
  );
}

/** Throws unless each check is part of one of the `results`, and something took each condition. */
export function refuseUnused(where: string, built: Built[], results: Term[]): void {
  const used = new Set(results);
  // A helper may give several values, so a condition may go into one that the callback does not need.
  const taken = new Set<Term>();
  // Operands are built before what uses them, so one pass from the end finds all that is used.
  for (const one of built.toReversed()) {
    const isUsed = used.has(one.result);
    if (!isUsed && (isCheck(one) || (isCondition(one) && !taken.has(one.result)))) {
      throw unusedError(where, one);
    }
    for (const operand of one.operands) (isUsed ? used : taken).add(operand);
  }
}
