'use strict';

// Each operation of the driver, in terms of the model in test/conformance/model. An operation is
// { arity, expected, type, near }. `expected` takes a case as the driver reads it, and gives a value,
// a Failure, { value, flagged }, EMPTY, or undefined where C++ leaves the answer open. A float result
// is of `type`, and `near` may allow it to be a little off.

const { boundedModelOf, cast, modelOf, underPolicy } = require('../../conformance/model');
const { ULPS, within } = require('../../conformance/model/accuracy');
const { ROUNDINGS } = require('../../conformance/model/exact');
const { ALL, INTEGERS, SNAN, TYPES, failed, outOfRange } = require('../../conformance/model/types');
const { decode, signBit } = require('./bits');

/** An optional with no value. */
const EMPTY = Symbol('empty');

/** An arity that stands for the operation's operands and a rounding mode. */
const ROUNDED = 4;

/** The driver is built with the compiler's own choice of maths library, and by icpx with fast math. */
const DRIVER_ULPS = 16n;

const words = (text) => text.split(/\s+/);
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** `answer` takes the model's values, and after three of them the name of a rounding. */
function operation(T, arity, answer) {
  const expected = (a, b, c, mode) =>
    answer(decode(T, a), decode(T, b), decode(T, c), ROUNDINGS[mode]);
  return { arity, expected, type: T };
}

const each = (names, make) => Object.fromEntries(words(names).map((name) => [name, make(name)]));

/** Operations that the model has as they are. */
function plain(T, arity, names) {
  return each(names, (name) => {
    const model = modelOf(camelCase(name), T.name);
    const inexact = name in ULPS || name === 'sqrt';
    return {
      ...operation(T, arity, (...operands) => model(...operands.slice(0, arity))),
      near: inexact ? within(DRIVER_ULPS, name, T) : undefined,
    };
  });
}

function withPolicies(T, policies, names) {
  const under = (policy, name) => {
    const model = modelOf(name, T.name);
    return operation(T, 2, (a, b) => {
      const outcome = underPolicy(policy, model(a, b));
      if (failed(outcome)) return outcome;
      if (policy === 'checked' && !outcome.bit) return EMPTY;
      return { value: outcome.value, flagged: policy === 'overflowing' && outcome.bit };
    });
  };
  return Object.fromEntries(
    words(policies).flatMap((policy) =>
      words(names).map((name) => [`${policy}_${name}`, under(policy, name)]),
    ),
  );
}

/** The bounds are those of `narrowed` in the driver's operations.hpp. */
function bounded(T, arity, names) {
  const bounds = T.float ? [-2, 1000] : [T.signed ? T.min : 10n, T.max - 27n];
  const entries = words(names).map((name) => {
    const model = boundedModelOf(name, T.name, bounds);
    const answer = (a, b) => {
      if (arity === 1) return model(a);
      // C++ may construct either operand first, and a NaN is refused in words of its own.
      const outside = (x) => x < bounds[0] || x > bounds[1];
      const open = T.float && [a, b].some(outside) && [a, b].some((x) => Number.isNaN(+x));
      return open ? undefined : model(a, b);
    };
    return [`bounded_${name}`, operation(T, arity, answer)];
  });
  return Object.fromEntries(entries);
}

/** The truth values of < <= == != >= > and of the three orders of <=>, one bit each. */
function compare(T) {
  const relations = words('lt le eq ne ge gt lt eq gt').map((name) => modelOf(name, T.name));
  return operation(T, 2, (a, b) =>
    relations.reduce((bits, holds, place) => bits | (holds(a, b) << BigInt(place)), 0n),
  );
}

function conversions(T) {
  const exact = ALL.map((to) => [
    `to_${to}`,
    { ...operation(T, 1, (a) => cast(T.name, to, a)), type: TYPES[to] },
  ]);
  const rounded = INTEGERS.map((to) => [
    `round_to_${to}`,
    operation(T, ROUNDED, (a, _b, _c, rounding) => cast(T.name, to, a, rounding)),
  ]);
  return Object.fromEntries(T.float ? [...exact, ...rounded] : exact);
}

const POLICIES = 'saturating overflowing checked';

function unsignedOperations(T) {
  const rotation = (name) => {
    const model = modelOf(name, T.name);
    return operation(T, 2, (a, count) => model(a, BigInt.asIntN(32, count)));
  };
  return {
    ...plain(T, 1, 'bit_not has_single_bit bit_ceil bit_floor bit_width popcount'),
    ...plain(T, 1, 'countl_zero countl_one countr_zero countr_one'),
    ...plain(T, 1, 'isqrt is_power_2 is_power_10 ilog2 ilog10'),
    ...plain(T, 1, 'trimmed_number number_of_removed_zeros'),
    ...plain(T, 2, 'shl shr bit_and bit_or bit_xor ilog ipow'),
    ...withPolicies(T, POLICIES, 'shl shr'),
    ...each('rotl rotr', rotation),
  };
}

function integerOperations(T) {
  const step = (name, arithmetic) => {
    const model = modelOf(arithmetic, T.name);
    return operation(T, 1, (a) => {
      const result = model(a, 1n);
      return failed(result) ? outOfRange(T, name, result.kind === 'underflow') : result;
    });
  };
  return {
    increment: step('increment', 'add'),
    decrement: step('decrement', 'sub'),
    ...plain(T, 1, 'byteswap bitswap'),
    ...plain(T, 2, 'mod abs_diff div_ceil next_multiple_of gcd lcm midpoint'),
    ...plain(T, ROUNDED, 'mul_div'),
    ...withPolicies(T, POLICIES, 'add sub mul div mod'),
    ...bounded(T, 2, 'add sub mul div mod'),
    ...(T.bits < 128 && plain(T, 2, 'widening_add widening_mul')),
    ...(T.signed ? { ...plain(T, 1, 'neg'), ...bounded(T, 1, 'neg') } : unsignedOperations(T)),
  };
}

function floatOperations(T) {
  const model = (name) => modelOf(name, T.name);
  const scaled = (name, exponent) => operation(T, 1, (a) => model(name)(a, exponent));
  // The model's NaN has no sign, and the driver's has one.
  const signOf = (bits) => (bits >= signBit(T) ? -1 : 1);
  // C does not say whether a signalling NaN is ignored where a quiet one is.
  const quietOnly = (name) => ({
    ...plain(T, 2, name)[name],
    ...operation(T, 2, (a, b) => (a === SNAN || b === SNAN ? undefined : model(name)(a, b))),
  });
  // icpx's fast math may round the product too, so only where two roundings give what one would.
  const simple = (x) => !Number.isFinite(x) || (Math.abs(x) <= 1000 && Number.isInteger(2 * x));
  const fma = (a, b, c) => ([a, b, c].every(simple) ? model('fma')(a, b, c) : undefined);
  return {
    ...withPolicies(T, 'overflowing', 'add sub mul div'),
    ...bounded(T, 2, 'add div'),
    ...plain(T, 1, 'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh'),
    ...plain(T, 1, 'exp exp2 expm1 log log2 log10 log1p logb sqrt cbrt erf erfc tgamma lgamma'),
    ...plain(T, 1, 'floor ceil trunc round nearbyint rint fabs lround llround lrint llrint'),
    ...plain(T, 1, 'ilogb isnan isinf isfinite isnormal'),
    ...plain(T, 2, 'atan2 fmod remainder fdim fmin fmax nextafter'),
    ...plain(T, 2, 'isunordered isless islessequal isgreater isgreaterequal islessgreater'),
    fma: operation(T, 3, fma),
    ...each('pow hypot', quietOnly),
    ldexp: scaled('ldexp', 100),
    scalbn: scaled('scalbn', -3),
    scalbln: scaled('scalbln', 2 ** 40),
    signbit: { arity: 1, expected: (a) => model('signbit')(signOf(a)) },
    copysign: { arity: 2, type: T, expected: (a, b) => model('copysign')(decode(T, a), signOf(b)) },
  };
}

/** By the names that the driver gives them. */
function operationsOf(T) {
  return {
    ...plain(T, 1, 'abs'),
    ...plain(T, 2, 'add sub mul div'),
    compare: compare(T),
    ...(T.float ? floatOperations(T) : integerOperations(T)),
    ...conversions(T),
  };
}

module.exports = { EMPTY, operationsOf };
