'use strict';

const { column, from } = require('safe-sycl');
const { failureOf } = require('../../failure');
const { each, range } = require('../support');

const columns = { a: Int32Array.of(1, 2, 3) };
const matches = (values) => each(columns, (r) => r.a.isIn(values));

function* generate(...values) {
  yield* values;
}
const sharing = (iterator) => ({ [Symbol.iterator]: () => iterator });

test.each([
  [
    'the keys of a Map',
    () =>
      new Map([
        [1, 'x'],
        [3, 'y'],
      ]).keys(),
  ],
  ['a generator', () => generate(3, 1, 3)],
  ['an iterable that always gives one iterator', () => sharing(generate(1, 3))],
])('%s serves every call, and every use in one', async (_, make) => {
  const values = make();
  const table = from(columns).filter((r) => r.a.isIn(values).and(r.a.isIn(values)));
  for (let call = 0; call < 3; call++) {
    expect(await table.aggregate((r) => ({ sum: r.a.sum() }))).toEqual({ sum: 4n });
  }
});

test('a Set is read afresh for each call', async () => {
  const values = new Set([1]);
  expect(await matches(values)).toEqual([1, 0, 0]);
  values.clear();
  expect(await matches(values)).toEqual([0, 0, 0]);
});

test('an iterator that failed once fails again, and does not match what is left of it', async () => {
  const broken = new Error('the cursor closed');
  const throwing = (function* () {
    yield 1;
    throw broken;
  })();
  const withNull = generate(1, null, 3);
  for (let call = 0; call < 2; call++) {
    expect(await failureOf(() => matches(throwing))).toBe(broken);
    expect((await failureOf(() => matches(withNull))).message).toMatch(/other than null/);
  }
});

test('an endless iterator is refused', async () => {
  const step = { done: false, value: 1 };
  const error = await failureOf(() => matches(sharing({ next: () => step })));
  expect(error).toMatchObject({
    name: 'RangeError',
    message: expect.stringMatching(/at most 16777216/),
  });
});

test('values that differ only above their low 64 bits take no longer than others', async () => {
  const times = [];
  for (const step of [2n ** 64n + 1n, 2n ** 64n]) {
    const values = range(30_000, (i) => BigInt(i) * step);
    const a = column([values[7], values[7] + 1n], 'i128');
    const start = process.cpuUsage();
    expect(await each({ a }, (r) => r.a.isIn(values))).toEqual([1, 0]);
    times.push(process.cpuUsage(start).user);
  }
  expect(times[1]).toBeLessThan(10 * times[0]);
});
