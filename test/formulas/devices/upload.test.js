'use strict';

// Uploaded tables. The random formulas hold a host table to the model, and these hold an uploaded
// one to the host table.

const arrow = require('apache-arrow');
const {
  add,
  column,
  count,
  decimal,
  DeviceArray,
  from,
  gt,
  lit,
  Queue,
  sum,
} = require('safe-sycl');
const safeArrow = require('safe-sycl/arrow');
const { bitmap } = require('../../conformance/arrays');
const { syclCpu } = require('../../conformance/sycl-cpu');
const { failureOf } = require('../../failure');
const { lists, range } = require('../support');

const ROWS = 1000;

async function sales() {
  const quantity = Int32Array.from(range(ROWS, (i) => (i * 7) % 11));
  return {
    quantity,
    price: column(
      range(ROWS, (i) => `${i}.25`),
      decimal(9, 2),
    ),
    region: range(ROWS, (i) => ['west', 'east', '', 'north'][i % 4]),
    account: range(ROWS, (i) => (i % 9 ? `no. ${i % 400}` : 'east')),
    note: {
      values: range(ROWS, (i) => (i % 3 ? 'late' : null)),
      validity: bitmap(ROWS, (i) => i % 3 > 0),
    },
    rebate: {
      values: BigInt64Array.from(range(ROWS, BigInt)),
      validity: bitmap(ROWS, (i) => i % 5 > 0),
    },
    large: { values: quantity, validity: await gt(quantity, 5) },
  };
}

async function downloaded(table) {
  const fetch = async (x) => {
    if (x.validity) return { values: await fetch(x.values), validity: await fetch(x.validity) };
    return x instanceof DeviceArray ? x.download() : x;
  };
  const entries = Object.entries(table).map(async ([name, x]) => [name, await fetch(x)]);
  return lists(Object.fromEntries(await Promise.all(entries)));
}

const all = (r) => r;
const totals = (r) => ({ due: r.price.mul(r.quantity).sum(), rebate: r.rebate.sum(), n: count() });

describe.each(['host:0', syclCpu()])('on %s', (id) => {
  let queue, columns, table;
  beforeAll(async () => {
    queue = new Queue(id);
    columns = await sales();
    table = await from(columns).upload(queue);
  });
  afterAll(() => queue.dispose());

  test.each([
    ['all rows', (r) => r.quantity.ge(0)],
    ['most rows', (r) => r.quantity.gt(0)],
    ['a few rows', (r) => r.region.eq('east').and(r.large.gt(8))],
    ['rows where two strings agree', (r) => r.region.eq(r.account)],
    ['rows in a list', (r) => r.account.isIn(['no. 7', 'absent']).or(r.note.isNull())],
    ['no rows', (r) => r.region.eq('south')],
  ])('%s give what they do on the host', async (_, kept) => {
    const [ours, host] = [table, from(columns)].map((each) => each.filter(kept));
    expect(await downloaded(await ours.select(all))).toEqual(lists(await host.select(all)));
    expect(await ours.aggregate(totals)).toEqual(await host.aggregate(totals));
    const grouped = async (each) => lists(await each.groupBy('note', 'account').aggregate(totals));
    expect(await grouped(ours)).toEqual(await grouped(host));
  });

  test('select gives device arrays that other calls take, and strings on the host', async () => {
    const { twice, due, many, rebate, region } = await table
      .filter((r) => r.quantity.gt(0))
      .select((r) => ({
        ...r,
        twice: r.quantity.mul(2),
        due: r.price.mul(2),
        many: r.quantity.gt(5),
      }));
    for (const array of [twice, due, many, rebate.values, rebate.validity]) {
      expect(array).toBeInstanceOf(DeviceArray);
    }
    expect(Array.isArray(region)).toBe(true);
    expect(due.type.scale).toBe(2);
    const wanted = columns.quantity.filter((x) => x > 5).reduce((x, y) => x + 2 * y + 1, 0);
    expect(await sum(await add(twice, 1), { validity: many })).toBe(BigInt(wanted));
  });

  test('a formula that uses no column has the rows and the queue of the table', async () => {
    expect(await table.aggregate(() => ({ n: count() }))).toEqual({ n: BigInt(ROWS) });
    const { one } = await table.select(() => ({ one: lit(1, 'i32') }));
    expect(await sum(one, { queue })).toBe(BigInt(ROWS));
  });

  test('a failing row is reported, or left out, as on the host', async () => {
    const share = (r) => ({ share: lit(100, 'i32').div(r.quantity) });
    expect(await failureOf(() => table.select(share))).toMatchObject({
      name: 'DomainError',
      index: 0,
    });
    const failed = [];
    const { share: kept } = await table.select(share, {
      onError: ({ index }) => failed.push(index),
    });
    expect(failed).toEqual(range(ROWS).filter((i) => i % 11 === 0));
    expect(kept).toHaveLength(ROWS - failed.length);
  });

  test('it is a copy that keeps its filters, and its results outlive it', async () => {
    const a = Int32Array.of(1, 2, 3);
    const own = await from({ a })
      .filter((r) => r.a.gt(1))
      .upload(queue);
    a.fill(0);
    const [result, filtered] = [await own.select(all), own.filter((r) => r.a.gt(2))];
    own.dispose();
    own[Symbol.dispose]();
    expect(await downloaded(result)).toEqual({ a: [2, 3] });
    for (const use of [
      () => own.aggregate(() => ({ n: count() })),
      () => filtered.select(all),
      () => own.upload(queue),
    ]) {
      expect(await failureOf(use)).toMatchObject({ code: 'ERR_DISPOSED' });
    }
  });

  test('device arrays are shared, and stay with their owner', async () => {
    const a = await queue.upload(Int32Array.of(1, 2));
    const first = await from({ a }).upload(queue);
    const second = await first.upload(queue);
    first.dispose();
    await add(a, 10, { out: a });
    a.dispose();
    expect(await second.aggregate((r) => ({ a: r.a.max() }))).toEqual({ a: 12 });
  });

  test('a stream becomes one table', async () => {
    const batches = [
      { key: ['b', 'a'], a: Int32Array.of(1, 2) },
      { key: ['c', 'b', 'b'], a: { values: Int32Array.of(3, 4, 5), validity: Uint8Array.of(5) } },
    ];
    const stream = from(batches.values());
    const joined = await stream.upload(queue);
    const wanted = { key: [...'bacbb'], a: [1, 2, 3, null, 5] };
    expect(await downloaded(await joined.select(all))).toEqual(wanted);
    expect((await failureOf(() => stream.upload(queue))).message).toMatch('read already');
    const none = await from([]).upload(queue);
    expect(await none.aggregate((r) => ({ a: r.a.sum(), n: count() }))).toEqual({ a: null, n: 0n });
    expect(await none.select((r) => ({ a: r.a }))).toEqual({ a: [] });
  });

  test('an Arrow table of several chunks keeps its types, and its groups are a Table', async () => {
    const chunk = (start) =>
      new arrow.Table({
        key: arrow.vectorFromArray(range(300, (i) => ['x', null, 'y'][(start + i) % 3])),
        text: arrow.vectorFromArray(
          range(300, (i) => `${start + i}`),
          new arrow.Utf8(),
        ),
        paid: arrow.vectorFromArray(range(300, (i) => [true, false, null, true][i % 4])),
        day: arrow.vectorFromArray(
          range(300, (i) => new Date(i * 864e5)),
          new arrow.DateDay(),
        ),
        price: arrow.makeVector(
          arrow.makeData({
            type: new arrow.Decimal(2, 15, 128),
            length: 300,
            data: Uint32Array.from(range(1200, (i) => (i % 4 ? 0 : start + i))),
          }),
        ),
        tags: arrow.vectorFromArray(range(300, () => [1])),
      });
    const first = chunk(0);
    const host = safeArrow.from(first.concat(chunk(1)).slice(5));
    const ours = await host.upload(queue);
    const grouped = (each) =>
      each
        .filter((r) => r.day.lt(new Date(200 * 864e5)).and(r.text.ne('7')))
        .groupBy('key', 'paid')
        .aggregate((r) => ({ due: r.price.mul(r.price).sum(), last: r.day.max() }));
    const [result, wanted] = [await grouped(ours), await grouped(host)];
    expect(result).toBeInstanceOf(arrow.Table);
    expect(result.numRows).toBe(9);
    expect(arrow.tableToIPC(result)).toEqual(arrow.tableToIPC(wanted));
    const firstRows = await ours
      .filter((r) => r.text.eq('6'))
      .select(({ key, text, paid, day, price }) => ({ key, text, paid, day, price }));
    expect(await downloaded(firstRows)).toEqual({
      key: ['x', 'x'],
      text: ['6', '6'],
      paid: [null, 0],
      day: ['1970-01-07', '1970-01-06'],
      price: ['0.24', '0.21'],
    });
    expect((await failureOf(() => ours.select((r) => ({ x: r.tags })))).message).toMatch(
      /'tags'.*List/,
    );
  });

  test('bad input is refused by name', async () => {
    const other = new Queue(id);
    const odd = await from({ a: Int32Array.of(1), b: Int32Array.of(1, 2), c: [1] }).upload(queue);
    for (const [call, words] of [
      [() => from(columns).upload(), 'upload: the queue must be a Queue'],
      [() => from(columns).upload(queue, { out: 1 }), 'out'],
      [() => from(columns).upload(queue, { signal: AbortSignal.abort('enough') }), 'enough'],
      [() => table.upload(other), "column 'quantity' belongs to another queue"],
      [() => table.aggregate(totals, { queue: other }), 'belongs to another queue'],
      [() => odd.select((r) => ({ x: r.a.add(r.b) })), 'lengths differ'],
      [() => odd.select((r) => ({ x: r.c })), "column 'c': element 0 must be a string"],
      [() => odd.select((r) => ({ x: r.d })), 'the table has a, b, c'],
    ]) {
      expect(String(await failureOf(call))).toContain(words);
    }
    other.dispose();
  });
});
