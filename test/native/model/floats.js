'use strict';

// What each float operation must give. An answer is the driver's exact line, or
// { type, value, ulps, flagged } where NaN has many patterns or a library may be a little off, or
// undefined where the model has no opinion.

const { compare, divide, fractionOf, modes, outOfRange, show } = require('./types');

const isNegative = (x) => x < 0 || Object.is(x, -0);
const withSignOf = (size, x) => (isNegative(x) ? -Math.abs(size) : Math.abs(size));

const isSignalling = (type, bits) =>
  Number.isNaN(type.decode(bits)) && (bits & (1n << BigInt(type.digits - 2))) === 0n;

function operators(type) {
  const model = {};
  for (const [op, noun, ieee] of [
    ['add', 'addition', (a, b) => a + b],
    ['sub', 'subtraction', (a, b) => a - b],
    ['mul', 'multiplication', (a, b) => a * b],
    ['div', 'division', (a, b) => a / b],
  ]) {
    const domain = (problem) => `domain: ${problem} detected in ${type.name} ${noun}`;
    const invalid = domain('Invalid operation (IEEE 754-2008 section 7.2)');
    const resultOf = (...bits) => type.round(ieee(...bits.map(type.decode)));
    model[op] = (left, right) => {
      const [a, b, value] = [type.decode(left), type.decode(right), resultOf(left, right)];
      if (Number.isFinite(value)) return { type, value };
      if (isSignalling(type, left) || isSignalling(type, right)) return invalid;
      if (Number.isNaN(a) || Number.isNaN(b)) return domain('Operation with NAN');
      if (Number.isNaN(value)) return invalid;
      if (op === 'div' && b === 0 && Number.isFinite(a)) return domain('Division by zero');
      return outOfRange(type, noun, value < 0);
    };
    model[`overflowing_${op}`] = (left, right) => {
      const value = resultOf(left, right);
      return { type, value, flagged: !Number.isFinite(value) };
    };
  }
  const refusal = (x) => {
    if (Number.isNaN(x)) return 'domain: bounded_float NaN value';
    return x < -2 || x > 1000 ? 'domain: bounded_float value out of range' : undefined;
  };
  for (const op of ['add', 'div']) {
    model[`bounded_${op}`] = (a, b) => {
      const answer = model[op](a, b);
      const [left, right] = [a, b].map(type.decode).map(refusal);
      // C++ may construct either operand first.
      if (left && right && left !== right) return undefined;
      return left ?? right ?? refusal(answer.value) ?? answer;
    };
  }
  return model;
}

const toInteger = (mode) => (x) =>
  Number.isFinite(x) ? withSignOf(Number(divide(...fractionOf(x), mode)), x) : x;

function exponentOf(x) {
  if (x === 0 || !Number.isFinite(x)) return Math.log2(Math.abs(x));
  const [numerator, denominator] = fractionOf(Math.abs(x));
  return numerator.toString(2).length - denominator.toString(2).length;
}

function remainder(a, b) {
  const size = Math.abs(b);
  const rest = Math.abs(a) % size;
  const odd = Math.abs(a) % (2 * size) >= size;
  const folded = 2 * rest > size || (2 * rest === size && odd) ? rest - size : rest;
  return isNegative(a) ? -folded : folded;
}

const skippingNaN = (choose) => (a, b) =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : choose(a, b);

const exactFunctions = {
  abs: Math.abs,
  fabs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: toInteger(modes.halfAway),
  rint: toInteger(modes.halfEven),
  nearbyint: toInteger(modes.halfEven),
  logb: exponentOf,
  fmod: (a, b) => a % b,
  remainder,
  fdim: (a, b) => (a <= b ? 0 : a - b),
  fmin: skippingNaN(Math.min),
  fmax: skippingNaN(Math.max),
  ldexp: (x) => x * 2 ** 100,
  scalbn: (x) => x / 8,
  scalbln: (x) => (x === 0 ? x : x * Infinity),
};

const inMath = `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
  exp expm1 log log2 log10 log1p sqrt cbrt hypot`.split(/\s+/);
const approximateFunctions = {
  ...Object.fromEntries(inMath.map((name) => [name, Math[name]])),
  exp2: (x) => 2 ** x,
  // C, unlike JavaScript, gives 1 for these.
  pow: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b),
};

// JavaScript lacks these, so they are held to known values only.
const knownValues = {
  erf: [
    [0.5, 0.5204998778130465],
    [-Infinity, -1],
    [NaN, NaN],
  ],
  erfc: [
    [0.5, 0.4795001221869535],
    [-Infinity, 2],
    [NaN, NaN],
  ],
  tgamma: [
    [0.5, Math.sqrt(Math.PI)],
    [3, 2],
    [0, Infinity],
    [-0, -Infinity],
    [-1, NaN],
    [1000, Infinity],
  ],
  lgamma: [
    [3, Math.LN2],
    [0, Infinity],
    [-1, Infinity],
    [NaN, NaN],
  ],
};

function functions(type) {
  const domain = (name) => `domain: Domain error detected in ${type.name} ${name}`;
  function judge(name, exact, ulps) {
    const value = type.round(exact);
    if (Number.isNaN(value)) return domain(name);
    return Number.isFinite(value) ? { type, value, ulps } : outOfRange(type, name, value < 0);
  }
  const onValues = (answer, arity) =>
    arity === 1 ? (a) => answer(type.decode(a)) : (a, b) => answer(type.decode(a), type.decode(b));
  const signBit = 1n << BigInt(type.bits - 1);

  const model = {
    compare: onValues(compare),
    signbit: (a) => show(a >= signBit),
    copysign: (a, b) => judge('copysign', withSignOf(type.decode(a), b >= signBit ? -1 : 1)),
    ilogb: onValues(
      (x) => (Number.isFinite(exponentOf(x)) ? show(exponentOf(x)) : domain('ilogb')),
      1,
    ),
    nextafter: onValues((a, b) => {
      if (!(a < b || a > b)) return judge('nextafter', a === b ? b : NaN);
      if (a === 0) return judge('nextafter', withSignOf(type.decode(1n), b));
      return judge('nextafter', type.decode(type.encode(a) + (a < b === a > 0 ? 1n : -1n)));
    }),
    // Only where two roundings give what one would.
    fma(first, second, third) {
      const [a, b, c] = [first, second, third].map(type.decode);
      const simple = (x) => !Number.isFinite(x) || (Math.abs(x) <= 1000 && Number.isInteger(2 * x));
      return [a, b, c].every(simple) ? judge('fma', a * b + c) : undefined;
    },
  };

  for (const [table, ulps] of [
    [exactFunctions, 0],
    [approximateFunctions, 16],
  ]) {
    for (const [name, f] of Object.entries(table)) {
      model[name] = onValues((...values) => judge(name, f(...values), ulps), f.length);
    }
  }
  // C does not say whether a signalling NaN is ignored where a quiet one is.
  for (const name of ['pow', 'hypot']) {
    const answer = model[name];
    model[name] = (a, b) =>
      isSignalling(type, a) || isSignalling(type, b) ? undefined : answer(a, b);
  }
  for (const [name, points] of Object.entries(knownValues)) {
    model[name] = onValues((x) => {
      const point = points.find(([at]) => Object.is(at, x));
      return point && judge(name, point[1], 16);
    }, 1);
  }
  for (const name of ['lround', 'llround', 'lrint', 'llrint']) {
    model[name] = onValues((x) => {
      if (!Number.isFinite(x)) return domain(name);
      const whole = divide(
        ...fractionOf(x),
        name.endsWith('rint') ? modes.halfEven : modes.halfAway,
      );
      return BigInt.asIntN(64, whole) === whole ? show(whole) : outOfRange(type, name, x < 0);
    }, 1);
  }
  const leastNormal = type.decode(1n << BigInt(type.digits - 1));
  for (const [name, f] of Object.entries({
    isnan: Number.isNaN,
    isfinite: Number.isFinite,
    isinf: (x) => Math.abs(x) === Infinity,
    isnormal: (x) => Number.isFinite(x) && Math.abs(x) >= leastNormal,
    isunordered: (a, b) => Number.isNaN(a) || Number.isNaN(b),
    isless: (a, b) => a < b,
    islessequal: (a, b) => a <= b,
    isgreater: (a, b) => a > b,
    isgreaterequal: (a, b) => a >= b,
    islessgreater: (a, b) => a < b || a > b,
  })) {
    model[name] = onValues((...values) => show(f(...values)), f.length);
  }
  return model;
}

const floatModel = (type) => ({ ...operators(type), ...functions(type) });

module.exports = { floatModel };
