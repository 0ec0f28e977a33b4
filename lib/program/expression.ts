// The objects that a formula's callback works with. Each method reads its arguments, builds a term
// and, if that can fail in a row, notes the line that called it.

import { inspect } from 'node:util';
import { expected, isRecord, refuseExtra, toOptions, typeError } from '../core/arguments';
import { CallSite } from '../core/call-site';
import { TABLE, type Policy, type Row, type RowName } from '../core/operations';
import { noteBuilt } from './misuse/unused';
import { allocate } from './typing/allocation';
import { operate, optionsOf } from './typing/arithmetic';
import { cast, toValueType } from './typing/casts';
import { checkBounds, ensure, required } from './typing/checks';
import { between, compare, COMPARISONS, isIn } from './typing/comparisons';
import { alone, isLiteral, literal } from './typing/literals';
import * as logic from './typing/logic';
import { round, roundTo } from './typing/rounding';
import { extract, truncate } from './typing/time-calendar';
import * as totals from './typing/totals';
import { insteadOfUnknown, isUnknown, UNKNOWN_TOTAL, unknownFrom } from './typing/unknown';
import { nameOf } from './typing/wording';
import { Invocation, UNKNOWN, type Term } from './terms';
import { over } from './windows';

/** The term inside an expression. For any other value it is undefined. */
export let termOf: (value: unknown) => Term | undefined;

/** Holds a term. It has no methods, so that `a.saturating` can offer fewer than `a` does. */
class Holder {
  readonly #term: Term;

  constructor(term: Term) {
    this.#term = term;
  }

  static {
    termOf = (value) =>
      typeof value === 'object' && value !== null && #term in value ? value.#term : undefined;
  }
}

class Saturating extends Holder {}
class Wrapping extends Holder {}

export class Expression extends Holder {
  get saturating(): Holder {
    return new Saturating(termOf(this) as Term);
  }

  get wrapping(): Holder {
    return new Wrapping(termOf(this) as Term);
  }

  [Symbol.toPrimitive](hint: string): never {
    const advice =
      hint === 'number'
        ? 'a.sub(b), a.mul(b), a.div(b) or a.mod(b), and compare with a.gt(b), a.ge(b), a.lt(b) or a.le(b)'
        : 'a.add(b) for a + b, and a.eq(b) or a.ne(b) to compare';
    throw typeError(
      `an expression stands for every row, and is not a JavaScript value: use ${advice}`,
    );
  }

  [inspect.custom](): string {
    return `Expression<${nameOf(termOf(this)?.type ?? 'unknown')}>`;
  }
}

export function toTerm({ name }: Invocation, value: unknown): Term {
  const term = termOf(value);
  if (term) return term;
  if (isLiteral(value)) return literal(value);
  const hint = value === null ? '; use isNull() or coalesce() for nulls' : '';
  throw expected(`${name}: an operand`, `an expression or a literal${hint}`, value);
}

/** A plain boolean is refused, because that is what `r.a === 1` and `!r.a` give. */
export function toCondition(call: Invocation, value: unknown): Term {
  if (typeof value !== 'boolean') return toTerm(call, value);
  const advice = `use a.eq(b), a.ne(b) and a.not() for ===, !== and !, or lit(${value}) for a constant`;
  throw expected(`${call.name}: the condition`, `an expression; ${advice}`, value);
}

/** The expressions among the arguments of a call, with those in options such as `{ by: [a, b] }`. */
function operandsAmong(args: unknown[]): Term[] {
  const operands: Term[] = [];
  for (const arg of args) {
    const values = !termOf(arg) && isRecord(arg) ? Object.values(arg).flat() : [arg].flat();
    for (const value of values) {
      const term = termOf(value);
      if (term) operands.push(term);
    }
  }
  return operands;
}

export type Build = (call: Invocation, args: unknown[], self: unknown) => Term;

/** A function or method of formulas, which takes up to `most` arguments. */
export function builder(name: string, most: number, build: Build): (...args: unknown[]) => never {
  function built(this: unknown, ...args: unknown[]): never {
    refuseExtra(name, args, most);
    const call = new Invocation(name);
    const term = build(call, args, this);
    if (call.mayFail) call.site = new CallSite(built);
    noteBuilt({
      name,
      operands: operandsAmong(termOf(this) ? [this, ...args] : args),
      result: term,
    });
    return new Expression(term) as never;
  }
  return Object.defineProperty(built, 'name', { value: name });
}

/** Builds the result of a method from its receiver `x` and its arguments. */
type Body = (call: Invocation, x: Term, args: unknown[]) => Term;

/** Defines a method whose body has its own answer when an operand is of unknown type. */
function lenient(
  name: string,
  most: number,
  body: Body,
  owner: object = Expression.prototype,
): void {
  const value = builder(name, most, (call, args, self) => {
    const x = termOf(self);
    if (!x) throw expected(`${name}: the receiver`, 'an expression', self);
    return body(call, x, args);
  });
  Object.defineProperty(owner, name.split('.').at(-1) as string, { value });
}

/** Defines a method that gives an unknown result if any operand is of unknown type. */
function method(name: string, most: number, body: Body, owner?: object): void {
  const known: Body = (call, x, args) => {
    const operands = [x, ...args.map(termOf).filter((operand) => operand !== undefined)];
    return operands.some(isUnknown) ? unknownFrom(operands) : body(call, x, args);
  };
  lenient(name, most, known, owner);
}

/** Defines a total that is null over no rows. */
function total(name: string, most: number, body: Body): void {
  lenient(name, most, (call, x, args) => (isUnknown(x) ? UNKNOWN_TOTAL : body(call, x, args)));
}

function tableMethod(name: RowName, policy: Policy, owner?: object): void {
  const { length } = TABLE[name].operands;
  const hasOptions = policy === 'throwing' && optionsOf(name).length > 0;
  const body: Body = (call, x, args) => {
    const operands = [x];
    while (operands.length < length) operands.push(toTerm(call, args[operands.length - 1]));
    return operate(call, name, policy, operands, args[length - 1]);
  };
  method(owner ? `${policy}.${name}` : name, length - Number(!hasOptions), body, owner);
}

/** The operations of the table whose methods are defined one by one, further down. */
const SPECIAL: readonly string[] = ['round', 'least', 'greatest', ...COMPARISONS];

for (const [key, row] of Object.entries<Row>(TABLE)) {
  const name = key as RowName;
  if (row.internal || SPECIAL.includes(name)) continue;
  tableMethod(name, 'throwing');
  if (row.policies?.includes('saturating')) tableMethod(name, 'saturating', Saturating.prototype);
  if (row.policies?.includes('wrapping')) tableMethod(name, 'wrapping', Wrapping.prototype);
}
method('round', 2, (call, x, [scale, rounding]) => round(call, x, scale, rounding));
method('roundTo', 2, (call, x, [unit, rounding]) => roundTo(call, x, toTerm(call, unit), rounding));
lenient('cast', 2, (call, x, [type, options]) => {
  const to = toValueType('cast: the type', type);
  const result = cast(call, x, to, toOptions('cast', options, ['rounding']).rounding);
  return isUnknown(x) ? insteadOfUnknown(call, x, result) : result;
});

for (const name of COMPARISONS)
  method(name, 1, (call, x, [b]) => compare(call, name, x, toTerm(call, b)));
method('between', 2, (call, x, [low, high]) =>
  between(call, x, toTerm(call, low), toTerm(call, high)),
);
for (const name of ['least', 'greatest'] as const)
  lenient(name, 1, (call, x, [b]) => logic.leastOrGreatest(call, name, x, toTerm(call, b)));
method('isIn', 1, (call, x, [values]) => isIn(call, x, values));

lenient('and', 1, (call, x, [b]) => logic.connect(call, 'both', x, toCondition(call, b)));
lenient('or', 1, (call, x, [b]) => logic.connect(call, 'either', x, toCondition(call, b)));
method('not', 0, logic.not);
lenient('isNull', 0, logic.isNull);
lenient('coalesce', 1, (call, x, [b]) => logic.coalesce(call, x, toTerm(call, b)));
lenient('orNull', 0, logic.orNull);
lenient('ensure', 2, (call, x, [condition, message]) =>
  ensure(call, x, toCondition(call, condition), message),
);
lenient('required', 1, (call, x, [message]) => required(call, x, message));
method('checkBounds', 2, (call, x, [min, max]) => {
  const limit = (value: unknown): Term | undefined =>
    value === null ? undefined : toTerm(call, value);
  return checkBounds(call, x, limit(min), limit(max));
});

for (const [name, apply] of Object.entries({ truncate, extract })) {
  method(name, 2, (call, x, [part, options]) => {
    const { timeZone } = toOptions(name, options, ['timeZone']);
    if (timeZone === undefined || typeof timeZone === 'string')
      return apply(call, x, part, timeZone);
    const given = termOf(timeZone);
    if (given && isUnknown(given)) return unknownFrom([x, given]);
    const zone = given && alone(call, given);
    if (zone?.type === 'string') return apply(call, x, part, zone);
    const wanted = "a name such as 'Europe/Paris', an offset, or a column of those";
    throw expected(`${name}: timeZone`, wanted, zone ? nameOf(zone.type) : timeZone);
  });
}

/** One key, or a list of them. A name is refused, since as a literal it would make one group of all. */
function toKeys(what: string, given: unknown = []): Term[] {
  return Array.from(Array.isArray(given) ? given : [given], (key) => {
    const term = termOf(key);
    if (!term) throw expected(what, 'an expression, such as r.account', key);
    return term;
  });
}

for (const name of ['cumsum', 'previous'] as const) {
  method(name, 1, (call, x, [options]) =>
    totals[name](call, x, toKeys(`${name}: by`, toOptions(name, options, ['by']).by)),
  );
}
lenient('over', Infinity, (call, x, keys) => {
  const nodes = totals.keyNodes(call, toKeys('over: each key', keys.flat()));
  return isUnknown(x) ? UNKNOWN : over(call, x, nodes);
});
method('allocate', 2, (call, x, [weight, options]) => {
  const { by, unit, leftover } = toOptions('allocate', options, ['by', 'unit', 'leftover']);
  if (unit === undefined) throw typeError("allocate: it needs a unit, as in { unit: '0.01' }");
  if (typeof weight === 'string' && !/^[\d.+-]/.test(weight))
    throw expected('allocate: the weight', 'an expression, such as r.net', weight);
  const [weights, units] = [toTerm(call, weight), toTerm(call, unit)];
  const keys = totals.keyNodes(call, toKeys('allocate: by', by));
  return isUnknown(units) ? UNKNOWN : allocate(call, x, weights, units, keys, leftover);
});
total('sum', 0, totals.sum);
total('mean', 1, (call, x, [options]) => totals.mean(call, x, options));
for (const name of ['min', 'max'] as const)
  total(name, 0, (call, x) => totals.extreme(call, name, x));
for (const name of ['first', 'last'] as const)
  total(name, 0, (call, x) => totals.firstOrLast(call, name, x));
lenient('countDistinct', 0, totals.countDistinct);
lenient('count', 0, (call, x) => totals.count(call, x));
