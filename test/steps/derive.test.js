'use strict';

const { from, fromRows, Queue } = require('safe-sycl');
const { failureOf } = require('../failure');
const { blamedLine } = require('../formulas/support');
const { columnsIn, counted, i32, rowsIn, skipping } = require('./support');

const table = from({ a: i32(1, 2, 3), b: i32(10, 0, 30) });

test('a replaced column keeps its place, and every expression sees the row as it was', async () => {
  const swapped = table.derive((r) => ({ sum: r.a.add(r.b), b: r.a, a: r.b.gt(0) }));
  expect(Object.entries(await columnsIn(swapped))).toEqual([
    ['a', [1, 0, 1]],
    ['b', [1, 2, 3]],
    ['sum', [11, 2, 33]],
  ]);
});

test('a step runs nothing, and leaves the table that it was called on as it was', async () => {
  const callback = jest.fn((r) => ({ a: r.a.neg() }));
  const derived = table.derive(callback).orderBy('a').limit(1);
  expect(callback).not.toHaveBeenCalled();
  expect(await rowsIn(derived)).toEqual([{ a: -3, b: 30 }]);
  expect(await rowsIn(derived)).toEqual([{ a: -3, b: 30 }]);
  expect(await columnsIn(table)).toEqual({ a: [1, 2, 3], b: [10, 0, 30] });
});

test('a column that nothing uses still fails its row, unless an earlier filter removes that', async () => {
  const ratio = (r) => ({ ratio: r.a.div(r.b) });
  const isSafe = (r) => r.b.ne(0);
  const error = await failureOf(() => table.derive(ratio).filter(isSafe).aggregate(counted));
  expect(error).toMatchObject({ name: 'DomainError', index: 1, output: 'ratio' });
  expect(blamedLine(error)).toContain('r.a.div(r.b)');
  expect(await table.filter(isSafe).derive(ratio).aggregate(counted)).toEqual({ rows: 2n });
});

test('orNull in a later step does not hide the failure of a derived column', async () => {
  const { columns, indices } = await skipping(
    table.derive((r) => ({ b: r.a.div(r.b) })).derive((r) => ({ b: r.b.orNull() })),
  );
  expect([columns.a, indices]).toEqual([[1, 3], [1]]);
});

test('a column that is replaced before any use is not read', async () => {
  const priced = fromRows([{ a: 1, price: 'cheap' }], { a: 'i32', price: 'i32' });
  expect(await rowsIn(priced.derive((r) => ({ price: r.a })))).toEqual([{ a: 1, price: 1 }]);
});

test('names that objects inherit are names like any other', async () => {
  const derived = table
    .derive((r) => ({ constructor: r.a, ['__proto__']: r.b }))
    .orderBy('__proto__')
    .distinct('constructor');
  expect(Object.entries(await columnsIn(derived)).slice(2)).toEqual([
    ['constructor', [2, 1, 3]],
    ['__proto__', [0, 10, 30]],
  ]);
});

test('an uploaded table keeps its steps', async () => {
  const queue = new Queue('cpu');
  const uploaded = await table
    .derive((r) => ({ c: r.a.add(r.b) }))
    .orderBy('c')
    .limit(2)
    .upload(queue);
  expect([...(await (await uploaded.select()).c.download())]).toEqual([2, 11]);
  queue.dispose();
});

test.each([
  ['no function', () => table.derive({ c: 1 }), /derive.*function/],
  ['a second argument', () => table.derive((r) => ({ c: r.a }), {}), /derive/],
  ['a lone expression', () => table.derive((r) => r.a), /derive.*object/],
  ['a total', () => table.derive((r) => ({ c: r.a.sum() })), /total.*over/s],
  ['a column that comes later', () => table.derive((r) => ({ c: r.a, d: r.c })), /'c'.*a, b/],
  ["JavaScript's operators", () => table.derive((r) => ({ c: r.a.gt(0) ? r.a : r.b })), /when/],
])('%s is refused', async (_, step, message) => {
  const error = await failureOf(() => step().select());
  expect(error).toMatchObject({ name: 'TypeError', message: expect.stringMatching(message) });
});
