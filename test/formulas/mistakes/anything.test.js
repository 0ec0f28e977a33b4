'use strict';

// Formulas that are put together with no regard for types. Each must run, fail in a row, or be refused
// in words about the call that is at fault, and never reach the engine as a program that it refuses.

const { inspect } = require('node:util');
const safe = require('safe-sycl');
const { Random } = require('../../conformance/inputs');
const { range } = require('../support');

const { column, decimal } = safe;
const { FORMULA_RUNS = '1', FORMULA_SEED = '' } = process.env;

const TYPES = ['u8', 'u32', 'u128', 'i32', 'i64', 'i128', 'f32', 'f64'];
const DECIMALS = [decimal(1, 0), decimal(15, 2), decimal(38, 0), decimal(38, 37)];
const COLUMNS = {
  ...Object.fromEntries([...TYPES, ...DECIMALS].map((type) => [type, column([1, 0, 2], type)])),
  nulls: column([1, null, 2], 'i32', { nullable: true }),
  text: ['a', '', '1'],
};
const VALUES = [
  ...[0, 1, -1, 2, 38, 0.5, -0, NaN, Infinity, 2 ** 53, 1n, -(2n ** 127n), 2n ** 128n],
  ...['1', '0.05', '1e-38', '9'.repeat(38), 'a', '', true, false, null, undefined, new Date(0)],
  ...[[], [1, 2], ['a', '1.5'], [true], {}, Symbol('s'), () => 1, 'bool', 'floor', ...TYPES],
  ...[{ rounding: 'floor' }, ...[0, 2, 38].map((scale) => ({ scale, rounding: 'ceiling' }))],
  ...DECIMALS,
];
const METHODS =
  `add sub mul div mod mulDiv neg abs round roundTo cast eq ne lt ge between isIn least greatest
  and or not isNull coalesce orNull checkBounds ensure cumsum previous sum min max mean count sqrt pow
  fma ldexp rotl bitAnd popcount gcd isnan saturating.add wrapping.div required`.split(/\s+/);
const FUNCTIONS = ['lit', 'when', 'lookup', 'count', 'rowIndex'];
const CALLERS = [...METHODS, ...FUNCTIONS, 'select', 'aggregate', 'filter', 'groupBy'];

function isProper({ code, message }) {
  if (/^ERR_(OVERFLOW|UNDERFLOW|DOMAIN|INVALID_ARGUMENT)$/.test(code)) {
    return !/undefined|<unknown>|\[object/.test(message);
  }
  const isRefusal = /^ERR_(INVALID_ARG_TYPE|OUT_OF_RANGE)$/.test(code);
  return isRefusal && CALLERS.includes(message.split(':')[0]) && !/program/.test(message);
}

/** Tries calls at random, keeps the expressions that they give, and returns one of the last. */
function grow(random, row, names, log) {
  const made = range(3, () => random.pick(names)).map((name) => [`r['${name}']`, row[name]]);
  const value = (x = random.pick(VALUES)) => [inspect(x), x];
  const by = ([text, x]) => [`{ by: ${text} }`, { by: x }];
  for (let tries = 0; tries < 60; tries++) {
    const name = random.pick(random.below(4) ? METHODS : FUNCTIONS);
    const args = range(random.below(4), () => (random.below(3) ? value() : random.pick(made)));
    if (name === 'lookup') args[0] = value(COLUMNS[random.pick(names)]);
    if (/cumsum|previous/.test(name) && random.below(2)) args[0] = by(random.pick(made));
    const [receiver, self] = FUNCTIONS.includes(name) ? ['safe', safe] : random.pick(made);
    const text = `${receiver}.${name}(${args.map(([shown]) => shown).join(', ')})`;
    const [first, second] = name.split('.');
    const values = args.map(([, x]) => x);
    try {
      made.push([text, second ? self[first][second](...values) : self[first](...values)]);
    } catch (error) {
      if (!isProper(error)) log.faults.push(`${text}: ${error.stack}`);
    }
  }
  const [text, expression] = random.pick(made.slice(-3));
  log.texts.push(text);
  return expression;
}

test('a formula of any parts runs, or is refused with a reason', async () => {
  const random = new Random(`anything ${FORMULA_SEED}`);
  const names = Object.keys(COLUMNS);
  const faults = [];
  const runs = 600 * Number(FORMULA_RUNS);
  let successes = 0;
  for (let run = 0; run < runs; run++) {
    const log = { faults, texts: [] };
    const some = (r) => grow(random, r, names, log);
    const table = safe.from(random.pick([COLUMNS, COLUMNS, [COLUMNS, COLUMNS], []]));
    const call = random.pick([
      () => table.select((r) => ({ x: some(r) })),
      () => table.filter(some).select(() => ({})),
      () => table.aggregate((r) => ({ x: some(r) })),
      () => table.groupBy((r) => ({ x: some(r) })).aggregate(() => ({})),
      () => table.groupBy('i32', 'text').aggregate((r) => ({ x: some(r) })),
    ]);
    await call().then(
      () => successes++,
      (error) => isProper(error) || faults.push(`${call} with ${log.texts}: ${error.stack}`),
    );
  }
  expect(faults.slice(0, 3)).toEqual([]);
  expect(successes).toBeGreaterThan(runs / 5);
});
