'use strict';

// The eager functions take decimals by the rules of formulas, so the same model judges them.

const safe = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { ROUNDINGS } = require('../conformance/model/exact');
const { evaluate } = require('./model');
const { make } = require('./model/expressions');
const { TYPES, decimal, isDecimal, shown } = require('./model/types');
const { inputOf } = require('./random/columns');
const { compareResult } = require('./random/compare');
const { columnOf } = require('./random/expressions');
const { rowsOf } = require('./random/tables');
const { failureOf } = require('../failure');
const { list, range } = require('./support');

const DECIMALS = [decimal(4, 3), decimal(15, 2), decimal(18, 0), decimal(19, 6), decimal(38, 18)];
const OTHERS = [...DECIMALS, TYPES.i32, TYPES.u64];

let queue;
beforeAll(() => {
  queue = new safe.Queue('cpu');
});
afterAll(() => queue.dispose());

/** `draw(random)` gives a node over columns, and the arguments that follow them in the eager call. */
async function conform(name, draw) {
  const random = new Random(`eager ${name}`);
  let successes = 0;
  for (let seed = 0; seed < 40; seed++) {
    const [node, options = {}, ...between] = draw(random);
    const formula = { steps: [], keys: [], outputs: [node] };
    const rows = rowsOf([{ seed, pattern: range(9), length: 70, tame: seed % 4 > 0 }], formula);
    if (rows.length === 0) continue;
    const table = await inputOf(formula, rows);
    const operands = node.args.map((column) => table[column.name]);
    const call = () => safe[name](...operands, ...between, { ...options, queue });
    const { fatal: failure, results } = evaluate(formula, rows);
    if (failure) {
      const { kind, index } = failure;
      expect(await failureOf(call)).toMatchObject({ kind, index, file: __filename });
    } else {
      compareResult({ out0: await call() }, formula, results);
      successes++;
    }
  }
  expect(successes).toBeGreaterThan(10);
}

const rounded = (random) => ({
  scale: random.pick([0, 2, 7, 20]),
  rounding: random.pick(ROUNDINGS),
});
const operandsOf = (random, count) =>
  random.shuffle(range(count, (i) => columnOf(random.pick(i ? OTHERS : DECIMALS), 'abc'[i])));

test.each([
  ...['neg', 'abs'].map((name) => [name, 1, false]),
  ...['add', 'sub', 'mul', 'mod'].map((name) => [name, 2, false]),
  ...['mul', 'div'].map((name) => [name, 2, true]),
  ['mulDiv', 3, true],
])('%s of %i operands, rounded: %p', (name, count, rounds) =>
  conform(name, (random) => {
    const options = rounds ? rounded(random) : {};
    return [make('decimal', operandsOf(random, count), { name, ...options }), options];
  }),
);

test.each(['eq', 'ne', 'lt', 'le', 'gt', 'ge'])('%s across scales', (name) =>
  conform(name, (random) => [make('compare', operandsOf(random, 2), { name })]),
);

test.each(['sum', 'min', 'max', 'mean', 'cumsum'])('%s', (name) =>
  conform(name, (random) => {
    const options = name === 'mean' ? rounded(random) : {};
    return [make(name, operandsOf(random, 1), options), options];
  }),
);

test('cast to and from decimals', () =>
  conform('cast', (random) => {
    const [from, type] = random.shuffle([
      random.pick(DECIMALS),
      random.pick([...OTHERS, TYPES.f64]),
    ]);
    const options = type.float || random.below(3) === 0 ? {} : { rounding: random.pick(ROUNDINGS) };
    const target = isDecimal(type) ? safe.decimal(type.precision, type.scale) : type.name;
    return [make('cast', [columnOf(from)], { type, ...options }), options, target];
  }));

test('a literal is a string or a whole number, and never a bigint', async () => {
  const prices = safe.column(['19.99', '-0.05'], safe.decimal(9, 2));
  expect(list(await safe.mul(prices, '1.19'))).toEqual(['23.7881', '-0.0595']);
  expect(list(await safe.sub(1, prices))).toEqual(['-18.99', '1.05']);
  expect(await failureOf(() => safe.add(prices, 1n))).toMatchObject({ name: 'TypeError' });
});

test('decimals on a device serve the eager functions and formulas', async () => {
  const cents = range(3000, (i) => BigInt(i * i - 5000));
  const total = cents.reduce((sum, x) => sum + 2n * x, 0n);
  const prices = await queue.upload(
    new safe.DecimalArray(BigInt64Array.from(cents), safe.decimal(9, 2)),
  );
  const doubled = await safe.add(prices, prices);
  const wanted = shown(decimal(38, 2), total);
  expect(await safe.sum(doubled)).toBe(wanted);
  expect(await safe.from({ doubled }).aggregate((r) => ({ sum: r.doubled.sum() }))).toEqual({
    sum: wanted,
  });
});

test('checked.mulDiv is null where it fails', async () => {
  const [a, c] = [Int8Array.of(100, 100, 100, 7), Int8Array.of(100, 0, 1, 8)];
  expect(list(await safe.checked.mulDiv(a, 100, c, { rounding: 'ceiling' }))).toEqual([
    100,
    null,
    null,
    88,
  ]);
});
