'use strict';

// What fromRows makes of each row. test/formulas has random formulas over rows with bad values.

const safe = require('safe-sycl');
const { failureOf } = require('../failure');

const { count, decimal, DomainError, from, fromRows, nullable, Queue, toRows } = safe;
const money = decimal(9, 2);
const ORDER = { customer: 'string', price: money, units: 'i32', note: nullable('string') };
const order = (customer, price, units, note = null) => ({ customer, price, units, note });
const due = (r) => ({ due: r.price.mul(r.units).sum() });
const counted = () => ({ n: count() });

async function heard(call) {
  const errors = [];
  const result = await call({ onError: (error) => errors.push(error) });
  return { result, errors, places: errors.map(({ index, column }) => [index, column]) };
}

test('a bad value is a DomainError that names its row, its column and the call', async () => {
  const table = fromRows([order('a', '1.00', 1), order('b', '1.005', 1)], ORDER);
  const error = await failureOf(() => table.aggregate(due));
  expect(error).toBeInstanceOf(DomainError);
  expect(error).toMatchObject({ index: 1, column: 'price', file: __filename, code: 'ERR_DOMAIN' });
  expect(error.message).toMatch(
    /row 1 .*Cannot read '1.005' in column 'price' as decimal\(9, 2\): /,
  );
  expect(error).not.toHaveProperty('lineNumber');
});

describe.each(['host:0', 'opencl:0'])('on %s', (device) => {
  const queue = new Queue(device);
  afterAll(() => queue.dispose());
  const rows = [1, 'x', 2 ** 31 - 1, null, 2, 1.5].map((units) => order('a', '1', units));
  const twice = (r) => ({ twice: r.units.add(r.units) });

  test('bad values and failed operations are heard in row order, and left out', async () => {
    const { result, errors } = await heard((options) =>
      fromRows(rows, ORDER).select(twice, { ...options, queue }),
    );
    expect(errors.map(({ index, kind }) => `${index} ${kind}`)).toEqual([
      '1 domain',
      '2 overflow',
      '3 domain',
      '5 domain',
    ]);
    expect([...result.twice]).toEqual([2, 4]);
  });

  test('an earlier overflow comes before a bad value', async () => {
    const error = await failureOf(() => fromRows(rows.slice(2), ORDER).select(twice, { queue }));
    expect(error).toMatchObject({ kind: 'overflow', index: 0 });
  });

  test('upload refuses a bad value, or leaves its row out', async () => {
    const table = fromRows(rows, ORDER);
    await expect(table.upload(queue)).rejects.toMatchObject({ index: 1, column: 'units' });
    const { result, places } = await heard((options) => table.upload(queue, options));
    expect(places).toEqual([1, 3, 5].map((index) => [index, 'units']));
    const { units, note } = await result.select();
    expect([...(await units.download())]).toEqual([1, 2 ** 31 - 1, 2]);
    expect([...note]).toEqual([null, null, null]);
    result.dispose();
  });
});

test('a filter does not hide a bad value, as it could not be judged', async () => {
  const table = fromRows([order('a', '?', 0)], ORDER).filter((r) => r.units.gt(0));
  await expect(table.aggregate(due)).rejects.toMatchObject({ index: 0, column: 'price' });
});

test('only the properties that the formula uses are read', async () => {
  const read = [];
  const row = new Proxy(order('a', 'bad', 2), { get: (own, name) => read.push(name) && own[name] });
  const totals = await fromRows([row], ORDER).aggregate((r) => ({ n: { ...r }.units.sum() }));
  expect([totals, read]).toEqual([{ n: 2n }, ['units']]);
});

test("a row's error is that of its first bad column in the schema", async () => {
  const rows = [{ customer: 5, price: '?' }, { customer: 'a', price: '?' }, { units: '?' }];
  const { places } = await heard((options) =>
    fromRows(rows, ORDER).select(
      ({ units, price, customer }) => ({ units, price, customer }),
      options,
    ),
  );
  expect(places).toEqual([
    [0, 'customer'],
    [1, 'price'],
    [2, 'customer'],
  ]);
});

describe('nulls', () => {
  test.each(['string', 'i32', 'date'])('of %s need nullable', async (type) => {
    const rows = [{ a: null }, { a: undefined }, { a: 'n/a' }];
    const read = (a) =>
      heard((options) => fromRows(rows, { a }, { nulls: ['n/a'] }).select(options));
    expect(toRows((await read(nullable(type))).result)).toEqual(Array(3).fill({ a: null }));
    const { errors } = await read(type);
    expect(errors.map(({ message }) => /nullable\(/.test(message))).toEqual([true, true, true]);
  });

  test('an empty string is a string', async () => {
    const columns = await fromRows([{ a: '' }], { a: nullable('string') }).select();
    expect(toRows(columns)).toEqual([{ a: '' }]);
  });

  test.each(['discount', 'constructor', '__proto__'])('a missing %s is none', async (name) => {
    for (const type of [money, 'string']) {
      const table = fromRows([{ discont: '1' }], { [name]: nullable(type) });
      await expect(table.select()).rejects.toMatchObject({
        index: 0,
        column: name,
        message: expect.stringContaining(`no property '${name}' (it has discont)`),
      });
    }
  });
});

test("a class's getters are properties", async () => {
  class Line {
    get units() {
      return 3;
    }
  }
  expect(toRows(await fromRows([new Line()], { units: 'u8' }).select())).toEqual([{ units: 3 }]);
});

test('what is no object is a bad row, even when the rows are only counted', async () => {
  const rows = [null, {}, 7, 'text', [{}, {}], Buffer.from('a,b'), undefined];
  const { result, errors } = await heard((options) =>
    fromRows(rows, ORDER).aggregate(counted, options),
  );
  expect(result).toEqual({ n: 1n });
  expect(errors.map(({ index }) => index)).toEqual([0, 2, 3, 4, 5, 6]);
  expect(errors[3].message).toContain('yield*');
  expect(errors[4].message).toContain('fromCsv');
});

test('the options are those of column', async () => {
  const options = { locale: 'de-DE', currency: 'EUR', rounding: 'half_to_even' };
  const table = fromRows([{ price: '-1.000,125 €' }], { price: money }, options);
  expect(toRows(await table.select())).toEqual([{ price: '-1000.12' }]);
});

test.each([[[]], [[].values()], [(async function* () {})()]])(
  'no rows give typed results',
  async (rows) => {
    const groups = await fromRows(rows, ORDER).groupBy('customer', 'note').aggregate(due);
    expect(groups.customer).toEqual([]);
    expect(groups.note.validity).toHaveLength(0);
    expect([groups.due.length, groups.due.type]).toEqual([0, decimal(38, 2)]);
  },
);

test('a mistake in the formula is found before a row is read', async () => {
  const rows = [order('a', '1', 1)].values();
  const table = fromRows(rows, ORDER);
  await expect(table.aggregate((r) => ({ n: r.unit.sum() }))).rejects.toThrow("no column 'unit'");
  expect(await table.aggregate(due)).toEqual({ due: '1.00' });
});

test.each([
  ['the rows are a promise; await it first', () => fromRows(Promise.resolve([]), ORDER)],
  [
    'const [rows] =',
    () => fromRows([[{ price: '1' }], [{ name: 'price', columnType: 246 }]], ORDER),
  ],
  ['the rows must be an array', () => fromRows('[]', ORDER)],
  ['the rows must be an array', () => fromRows({ price: ['1'] }, ORDER)],
  ['the schema must be an object with a type for each column', () => fromRows([])],
  ['the schema must be an object', () => fromRows([], ['price'])],
  ['the schema must be an object', () => fromRows([], safe.timestamp('s'))],
  ['the schema needs at least one column', () => fromRows([], {})],
  ["the type of column 'a' must be decimal(", () => fromRows([], { a: 'int' })],
  ["the type of column 'a' must be decimal(", () => fromRows([], { a: decimal })],
  ['nullable: the type must be', () => nullable('text')],
  ["unknown option 'onError'", () => fromRows([], ORDER, { onError() {} })],
])('refuses: %s', (words, call) => {
  expect(call).toThrow(words);
});

describe('from', () => {
  const pointer = 'for rows, use fromRows(rows, schema)';

  test.each([
    [[{ id: 1, tags: [] }], counted],
    [[{ id: 1, picture: Buffer.alloc(9) }], counted],
    [[{ at: new Date() }], counted],
    [[{ price: '1.50', units: 2 }], due],
    [[{ price: null, units: 2 }].values(), due],
  ])('points to fromRows when given %j', async (rows, totals) => {
    await expect(from(rows).aggregate(totals)).rejects.toThrow(pointer);
  });

  test("points to fromRows when given a query's result", () => {
    expect(() => from({ rows: [{ id: 1 }], fields: [{ name: 'id' }] })).toThrow(pointer);
  });

  test('still counts batches that carry a label', async () => {
    const batches = [{ day: 3, used: new Int32Array(2) }, { names: ['a'] }];
    expect(await from(batches).aggregate(counted)).toEqual({ n: 3n });
  });
});

test('select with no callback gives every column, and takes the options first', async () => {
  const table = from({ a: Int32Array.of(1, 2), b: ['x', 'y'] }).filter((r) => r.a.gt(1));
  expect(await table.select()).toEqual({ a: Int32Array.of(2), b: ['y'] });
  await expect(table.select({ signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  await expect(table.select(undefined)).rejects.toThrow('must be a function of the row');
  await expect(table.select({ total: 'a' })).rejects.toThrow('must be a function of the row');
});

test('text follows the locale, so what toRows wrote is read back without one', async () => {
  const read = async (rows, options) =>
    toRows(await fromRows(rows, { a: decimal(9, 3) }, options).select());
  const written = await read([{ a: '1,25' }], { locale: 'de-DE' });
  expect(await read(written)).toEqual([{ a: '1.250' }]);
  expect(await read(written, { locale: 'de-DE' })).toEqual([{ a: '1250.000' }]);
});
