'use strict';

const { execFileSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const path = require('node:path');
const arrow = require('apache-arrow');
const core = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { failureOf } = require('../failure');
const { runNodeSync } = require('../node');
const { chunked, read } = require('./vectors');

const i32 = (...lists) => chunked(new arrow.Int32(), ...lists);
const i64 = (...lists) => chunked(new arrow.Int64(), ...lists);
const f64 = (...lists) => chunked(new arrow.Float64(), ...lists);
const MAX = 2n ** 63n - 1n;

test('exports the operations of the core, and nothing else', () => {
  const isOperation = (name) => /^[a-z]/.test(name) && !/^(devices|defaultQueue)$/.test(name);
  const names = [...Object.keys(core).filter(isOperation), 'fromIPC', 'toArrow'];
  expect(Object.keys(ops).sort()).toEqual(names.sort());
  expect(Object.keys(ops.checked)).toEqual(Object.keys(core.checked));
});

test('works with the ES-module copy of apache-arrow', () => {
  const script = `
    import * as arrow from 'apache-arrow';
    import { add, cast, overflowing } from 'safe-sycl/arrow';
    const a = arrow.vectorFromArray([127, null, 3], new arrow.Int8()).memoize();
    const { values, overflowed } = await overflowing.add(a, 1);
    const columns = { values, overflowed, wide: await add(await cast(a, 'i32'), 1) };
    const own = Object.values(columns).every((column) =>
      Object.getPrototypeOf(column) === arrow.Vector.prototype &&
      column.type instanceof arrow.DataType);
    const table = arrow.tableFromIPC(arrow.tableToIPC(new arrow.Table(columns)));
    console.log(JSON.stringify({ own, rows: table.toArray() }));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: path.resolve(__dirname, '../..'),
  });
  expect(JSON.parse(output)).toEqual({
    own: true,
    rows: [
      { values: -128, overflowed: true, wide: 128 },
      { values: null, overflowed: null, wide: null },
      { values: 4, overflowed: false, wide: 4 },
    ],
  });
});

describe('errors', () => {
  test("count from the start of a slice, and name the caller's line", async () => {
    const vector = i64([MAX, 1n], [null, 2n], [3n, MAX], [MAX]).slice(1);
    const error = await failureOf(() => ops.add(vector, 1));
    expect(error).toBeInstanceOf(core.OverflowError);
    expect(error).toMatchObject({ index: 4, workItem: 4, operands: [MAX, 1n] });
    const place = `${__filename}:${error.line}`;
    expect(error.message).toBe(
      `Device error on thread 4 at ${place}: Overflow detected in i64 addition (${MAX} + 1)`,
    );
    expect(error.stack.split('\n')[1]).toContain(place);
    expect(readFileSync(__filename, 'utf8').split('\n')[error.line - 1]).toContain('ops.add(');
  });

  test.each([
    ['cast', () => ops.cast(i32([1, null], [2, 300]), 'i8')],
    ['checkBounds', () => ops.checkBounds(i32([1, null], [2, 300]), [1, 9])],
    ['bounds', () => ops.add(i32([1, null], [2, 9]), 1, { bounds: [1, 9] })],
    ['sum', () => ops.sum(f64([1, null], [2, NaN]))],
    ['max', () => ops.max(f64([1, null], [2, NaN]))],
    ['mean', () => ops.mean(f64([1, null], [2, NaN]))],
  ])('%s reports an index in the vector', async (_, call) => {
    await expect(call()).rejects.toMatchObject({ kind: 'domain', index: 3, file: __filename });
  });

  test("name the caller's line under Node's own limit on a stack", () => {
    const script = `const { Decimal, makeData, makeVector } = require('apache-arrow');
      const { cast, checkBounds, div } = require('safe-sycl/arrow');
      const v = makeVector(makeData({ type: new Decimal(0, 3), data: Uint32Array.of(999, 0, 0, 0), length: 1 }));
      const calls = [checkBounds(v, [0, 9]), cast(v, 'i8'), div(v, 0, { scale: 0, rounding: 'floor' })];
      for (const call of calls) call.catch(({ line }) => console.log(line));`;
    expect(runNodeSync(['-e', script]).stdout).toBe('4\n4\n4\n');
  });

  const one = i32([1]);
  const short = arrow.makeData({ type: one.type, length: 3, data: Int32Array.of(1) });
  test.each([
    [
      'add: string is not supported',
      () => ops.add(arrow.vectorFromArray(['a'], new arrow.Utf8()), 1),
    ],
    ['sum: string is not supported', () => ops.sum(arrow.vectorFromArray(['a']))],
    ['sum: bool is not supported', () => ops.sum(arrow.vectorFromArray([true]))],
    ['is Float16', () => ops.abs(arrow.vectorFromArray([1], new arrow.Float16()))],
    ['sum: timestamp(ms) is not supported', () => ops.sum(arrow.vectorFromArray([new Date(0)]))],
    ['is Time32', () => ops.max(chunked(new arrow.TimeSecond(), [1n]))],
    ['the type is Utf8', () => ops.cast(one, new arrow.Utf8())],
    ['i32 is not supported', () => ops.sqrt(i32([]))],
    ['types differ (left i32, right i64)', () => ops.add(one, i64([1n]))],
    ['types differ (left f64, right i32)', () => ops.dot(f64([1], [2]), i32([1, 2]))],
    ['lengths differ (left 1, right 2)', () => ops.add(one, i32([1], [2]))],
    ['right must be an Arrow vector', () => ops.add(one, Int32Array.of(1))],
    ['must be an Arrow vector (got null)', () => ops.sum(null)],
    ['an operand must be a vector', () => ops.add(1, 2)],
    ['right must be a whole number', () => ops.add(one, 0.5)],
    ["unknown option 'out'", () => ops.add(one, one, { out: one })],
    ['a chunk of length 3 with 1 values', () => ops.sum(new arrow.Vector([short]))],
  ])('refuses: %s', async (text, call) => {
    await expect(call()).rejects.toMatchObject({
      code: expect.stringMatching(/^ERR_(INVALID_ARG_TYPE|OUT_OF_RANGE)$/),
      message: expect.stringContaining(text),
    });
  });
});

describe('signal', () => {
  const [n, u] = [i64([1n], [2n]), chunked(new arrow.Uint8(), [10n])];
  const cents = chunked(new arrow.Decimal(2, 5), [1n]);
  const rounded = { scale: 1, rounding: 'floor' };
  const sum = (r) => ({ total: r.n.sum() });
  test.each(
    Object.entries({
      add: (options) => ops.add(n, 1, options),
      'overflowing.add': (options) => ops.overflowing.add(n, 1, options),
      'widening.mul': (options) => ops.widening.mul(n, n, options),
      lt: (options) => ops.lt(n, 1, options),
      cast: (options) => ops.cast(n, 'i8', options),
      checkBounds: (options) => ops.checkBounds(n, [0, 9], options),
      removeTrailingZeros: (options) => ops.removeTrailingZeros(u, options),
      cumsum: (options) => ops.cumsum(n, options),
      sum: (options) => ops.sum(n, options),
      dot: (options) => ops.dot(n, n, options),
      mean: (options) => ops.mean(n, options),
      min: (options) => ops.min(n, options),
      'decimal add': (options) => ops.add(cents, cents, options),
      'decimal div': (options) => ops.div(cents, '3', { ...rounded, ...options }),
      'decimal round': (options) => ops.round(cents, 1, 'floor', options),
      'decimal cast': (options) => ops.cast(cents, 'f64', options),
      'decimal checkBounds': (options) => ops.checkBounds(cents, ['0', '1'], options),
      'decimal sum': (options) => ops.sum(cents, options),
      'decimal dot': (options) => ops.dot(cents, cents, options),
      'decimal mean': (options) => ops.mean(cents, { ...rounded, ...options }),
      select: (options) => ops.from({ n }).select((r) => r, options),
      aggregate: (options) => ops.from([{ n }]).aggregate(sum, options),
      groupBy: (options) => ops.from({ n }).groupBy('n').aggregate(sum, options),
    }),
  )('stops %s', async (_, call) => {
    const reason = new Error('no longer wanted');
    await call({ signal: new AbortController().signal });
    await expect(call({ signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });
});

describe('results', () => {
  test('cast takes either kind of type, and a rounding', async () => {
    for (const type of ['i32', new arrow.Int32()]) {
      const result = await ops.cast(f64([2.5], [null, -0.5]), type, { rounding: 'floor' });
      expect([String(result.type), ...result]).toEqual(['Int32', 2, null, -1]);
    }
  });

  test('checkBounds gives its operand', async () => {
    const vector = i32([1, null], [9]);
    expect(await ops.checkBounds(vector, [1, 9])).toBe(vector);
  });

  test('Int64 widens to a decimal of 38 digits', async () => {
    const vector = i64([-MAX - 1n], [null, MAX]);
    const result = await ops.widening.mul(vector, vector);
    expect(result.type).toMatchObject({ precision: 38, scale: 0, bitWidth: 128 });
    expect(read(result)).toEqual([2n ** 126n, null, MAX * MAX]);
  });

  test('a count is a vector of its own type', async () => {
    expect(read(await ops.ldexp(f64([1], [3, 5]), i32([4, null], [-1])))).toEqual([16, null, 2.5]);
  });

  test('share no bitmap with an operand or with each other', async () => {
    const vector = chunked(new arrow.Uint32(), [1200, null, 70]);
    const { trimmedNumber, numberOfRemovedZeros } = await ops.removeTrailingZeros(vector);
    trimmedNumber.set(2, null);
    expect([...trimmedNumber]).toEqual([12, null, null]);
    expect([...numberOfRemovedZeros]).toEqual([2, null, 1]);
    expect([...vector]).toEqual([1200, null, 70]);
  });

  test('come from the queue that is named', async () => {
    const queue = new core.Queue();
    expect(read(await ops.add(i32([1], [2]), 1, { queue }))).toEqual([2n, 3n]);
    queue.dispose();
    await expect(ops.add(i32([1]), 1, { queue })).rejects.toMatchObject({ code: 'ERR_DISPOSED' });
  });
});

describe('chunking does not change an answer', () => {
  test('only the whole total must fit its type', async () => {
    expect(await ops.sum(i64([MAX, 1n], [-1n]), { type: 'i64' })).toBe(MAX);
    await expect(ops.sum(i64([MAX], [1n]), { type: new arrow.Int64() })).rejects.toMatchObject({
      kind: 'overflow',
      index: -1,
      expression: 'Overflow detected in i64 sum',
      file: __filename,
    });
  });

  test('only the running sums of the whole must fit', async () => {
    expect(read(await ops.cumsum(i64([-MAX], [MAX, MAX])))).toEqual([-MAX, 0n, MAX]);
  });

  test('float sums keep their compensation and their range', async () => {
    expect(await ops.sum(f64([1e16, 1], [null, -1e16]))).toBe(1);
    expect(await ops.sum(f64([1e308, 1e308], [-1e308]))).toBe(1e308);
    expect(await ops.mean(f64([1, null], [2, 6]))).toBe(3);
  });

  test('-0 is below 0', async () => {
    expect([await ops.min(f64([0], [-0])), await ops.max(f64([-0], [0]))]).toEqual([-0, 0]);
  });
});
