'use strict';

// What each operation should give for one element, alone, under a policy, or within bounds.

const { nearest, toWhole } = require('./exact');
const floats = require('./floats');
const integers = require('./integers');
const { Failure, TYPES, domain, failed } = require('./types');

const RELATIONS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

const comparison = (holds) => (T, a, b) => BigInt(holds(a.valueOf(), b.valueOf()));

/** A function from operands to a value or a Failure. */
function modelOf(name, type) {
  const T = TYPES[type];
  const model =
    name in RELATIONS ? comparison(RELATIONS[name]) : (T.float ? floats : integers)[name];
  if (!model) throw new Error(`${name} has no model for ${type}`);
  return (...operands) => model(T, ...operands);
}

function cast(from, to, x, rounding) {
  const [F, T] = [TYPES[from], TYPES[to]];
  const refuse = (problem) => domain(`${problem} in ${from} to ${to} conversion`);
  const beyond = () => refuse(x < 0 ? 'Underflow' : 'Overflow');
  if (T.float) {
    const result = F.float ? T.round(+x) : nearest(T, x);
    return Number.isFinite(result) || !Number.isFinite(Number(x)) ? result : beyond();
  }
  if (F.float && !Number.isFinite(x)) return Number.isNaN(+x) ? refuse('NaN') : beyond();
  const result = F.float ? toWhole(x, rounding ?? 'toward_zero') : x;
  if (result < T.min || result > T.max) return beyond();
  return F.float && !rounding && !Number.isInteger(x) ? refuse('Fraction lost') : result;
}

/** A Failure that the policy still reports, or the value and its bit in the policy's bitmap. */
function underPolicy(policy, outcome) {
  if (!failed(outcome)) return { value: outcome, bit: policy === 'checked' };
  if (policy === 'checked') return { value: 0n, bit: false };
  if (!outcome.under) return outcome;
  return { value: outcome.under[policy === 'saturating' ? policy : 'wrapping'], bit: true };
}

const familyOf = (T) => `bounded_${T.float ? 'float' : T.signed ? 'int' : 'uint'}`;

function withinBounds(type, [lo, hi], x) {
  if (x >= lo && x <= hi) return x;
  return domain(
    Number.isNaN(Number(x))
      ? 'bounded_float NaN value'
      : `${familyOf(TYPES[type])} value out of range`,
  );
}

const OPERATORS = {
  add: 'addition',
  sub: 'subtraction',
  mul: 'multiplication',
  div: 'division',
  mod: 'modulo',
};

/** The operands are judged first, then the storage type, and then the bounds of the result. */
function boundedModelOf(name, type, bounds) {
  const [T, plain] = [TYPES[type], modelOf(name, type)];
  const subject = `${familyOf(T)} ${OPERATORS[name]}`;
  return (...operands) => {
    const outside = operands.map((x) => withinBounds(type, bounds, x)).find(failed);
    if (outside) return outside;
    const result = plain(...operands);
    if (!failed(result)) {
      const judged = withinBounds(type, bounds, result);
      const worded = failed(judged) && !T.float && name in OPERATORS;
      return worded ? domain(`${subject} result out of range`) : judged;
    }
    if (T.float) return result;
    if (name === 'neg') return new Failure('overflow', 'bounded_int negation overflow');
    if (!(name in OPERATORS)) return result;
    const { kind } = result;
    return new Failure(kind, `${subject} ${kind === 'domain' ? 'by zero' : kind}`);
  };
}

module.exports = { RELATIONS, modelOf, cast, underPolicy, withinBounds, boundedModelOf };
