'use strict';

const {
  column,
  decimal,
  duration,
  from,
  fromRows,
  lit,
  nullable,
  timestamp,
} = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { DEVICES, openQueues } = require('../../times/support');
const { blamedLine, each } = require('../support');

const queues = openQueues();

const KINDS = [
  ['u8', 3],
  ['i128', -3n],
  ['f64', 0.5],
  [decimal(15, 2), '1.50'],
  ['bool', false],
  ['string', 'ann'],
  ['date', '2026-01-31'],
  [timestamp('ms', 'UTC'), '2026-01-31T10:00:00Z'],
  [duration('s'), 'PT5S'],
];

describe.each(DEVICES)('on %s', (id) => {
  test.each(KINDS)(
    'a null %s fails its row, and the others give a plain column',
    async (type, value) => {
      const table = from({ a: column([value, null, value, null], type, { nullable: true }) });
      const errors = [];
      const { a } = await table.select((r) => ({ a: r.a.required('no value') }), {
        queue: queues[id],
        onError: (error) => errors.push(error),
      });
      const plain = column([value, value], type);
      expect([...a]).toEqual([...plain]);
      expect(a.constructor.name).toBe(type === 'string' ? 'Array' : plain.constructor.name);
      expect(errors.map(({ name, index, expression }) => [name, index, expression])).toEqual([
        ['DomainError', 1, 'no value'],
        ['DomainError', 3, 'no value'],
      ]);
    },
  );
});

const a = column([1, null], 'i32', { nullable: true });

test('with no message, the error still says what is wrong and where', async () => {
  const error = await each({ a }, (r) => r.a.required()).catch((thrown) => thrown);
  expect(error.message).toContain('A required value is null');
  expect(blamedLine(error)).toContain('r.a.required()');
});

test('a null that is filtered out or guarded does not fail', async () => {
  const kept = from({ a }).filter((r) => r.a.isNull().not());
  expect((await kept.select((r) => ({ a: r.a.required() }))).a).toEqual(Int32Array.of(1));
  expect(await each({ a }, (r) => r.a.isNull().or(r.a.required().gt(0)))).toEqual([1, 1]);
  await expect(each({ a }, () => lit(null, 'i32').required())).rejects.toMatchObject({ index: 0 });
});

test('a null in a late batch of a stream fails', async () => {
  function* rows() {
    for (let i = 0; i <= 70_000; i++) yield { a: i < 70_000 ? 'x' : null };
  }
  const grouped = fromRows(rows(), { a: nullable('string') }).groupBy((r) => ({
    key: r.a.required(),
  }));
  await expect(grouped.aggregate((r) => ({ n: r.a.count() }))).rejects.toMatchObject({
    name: 'DomainError',
    index: 70_000,
  });
});

test('a total of no rows fails, even in a stream that has no batches', async () => {
  const total = (r) => ({ x: r.a.max().required('no rows') });
  expect(await from({ a }).aggregate(total)).toEqual({ x: 1 });
  await expect(from({ a: new Int32Array() }).aggregate(total)).rejects.toThrow('no rows');
  await expect(ops.from((async function* () {})()).aggregate(total)).rejects.toThrow('no rows');
});

test('a message that is no string, and a check that is left out, are refused', async () => {
  await expect(each({ a }, (r) => r.a.required(1))).rejects.toThrow('the message must be a string');
  const lost = (r) => [r.a.required(), r.a][1];
  await expect(each({ a }, lost)).rejects.toThrow('the check required() is no part');
});
