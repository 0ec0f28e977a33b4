'use strict';

const safe = require('safe-sycl');
const { failureOf } = require('../failure');
const { blamedLine, list, lists, range } = require('./support');

const { column, count, decimal, from, lit, lookup, rowIndex, when } = safe;

describe('a row that fails', () => {
  test('is named with its operation, operands and output', async () => {
    const error = await failureOf(() =>
      from({ stock: Uint32Array.of(5, 900, 48), sold: Uint32Array.of(9, 850, 850) })
        .filter((r) => r.stock.gt(5))
        .select((r) => {
          const left = r.stock.sub(r.sold);
          return { sold: r.sold, twice: left.mul(2) };
        }),
    );
    expect(error).toBeInstanceOf(safe.UnderflowError);
    expect(error).toMatchObject({
      code: 'ERR_UNDERFLOW',
      index: 2,
      file: __filename,
      expression: 'Underflow detected in u32 subtraction',
      operands: [48, 850],
      output: 'twice',
    });
    expect(blamedLine(error)).toBe('const left = r.stock.sub(r.sold);');
    expect(error.message).toMatch(/\brow 2\b/i);
    expect(error.message).not.toMatch(/thread/);
    expect(JSON.parse(JSON.stringify(error))).toMatchObject({ index: 2, output: 'twice' });
  });

  test('is the first bad row, not that of the first operation', async () => {
    const columns = { a: Int8Array.of(1, 1, 127), b: Int8Array.of(1, 0, 1) };
    const error = await failureOf(() => from(columns).select((r) => ({ x: r.a.add(1).div(r.b) })));
    expect(error).toMatchObject({ code: 'ERR_DOMAIN', index: 1, operands: [2, 0] });
  });

  test('has the line that ran, where two lines say the same', async () => {
    const error = await failureOf(() =>
      from({ a: Int8Array.of(127) }).select((r) => {
        const skipped = r.a.add(r.a);
        const taken = r.a.add(r.a);
        return { x: when(r.a.lt(0), skipped, taken) };
      }),
    );
    expect(blamedLine(error)).toMatch(/^const taken/);
  });

  test('shows decimals as strings', async () => {
    const a = column(['1.50', `${'9'.repeat(36)}.99`], decimal(38, 2));
    const error = await failureOf(() => from({ a }).select((r) => ({ x: r.a.add('0.01') })));
    expect(error).toMatchObject({ code: 'ERR_OVERFLOW', index: 1, operands: [a.at(1), '0.01'] });
    expect(error.message).toContain(a.at(1));
  });

  test('by a rule or a lookup has the class for it', async () => {
    const table = from({ a: Int32Array.of(1, 0, -1) });
    const failure = (make) => failureOf(() => table.select((r) => ({ x: make(r.a) })));
    const ensured = await failure((a) => a.ensure(a.ne(0), 'a quantity is never zero'));
    expect(ensured).toBeInstanceOf(safe.DomainError);
    expect(ensured).toMatchObject({ index: 1, message: expect.stringContaining('is never zero') });
    expect(await failure((a) => a.checkBounds(0, null))).toMatchObject({
      code: 'ERR_DOMAIN',
      index: 2,
    });
    const missed = await failure((a) => lookup(Uint8Array.of(7, 8), a));
    expect(missed).toBeInstanceOf(safe.InvalidArgumentError);
    expect(missed.index).toBe(2);
  });

  test('is reported in order to onError, and joins no total, running or final', async () => {
    const rows = 200_000;
    const isBad = (i) => i % 997 === 996;
    const d = Int32Array.from(range(rows, (i) => (isBad(i) ? 0 : 1)));
    const seen = [];
    const totals = await from({ d }).aggregate(
      (r) => ({ n: count(), last: rowIndex().cumsum().max(), sum: lit(6).div(r.d).sum() }),
      { onError: (error) => seen.push(error.index) },
    );
    const good = range(rows).filter((i) => !isBad(i));
    expect(seen).toEqual(range(rows).filter(isBad));
    const [n, last] = [good.length, good.reduce((a, b) => a + b)].map(BigInt);
    expect(totals).toEqual({ n, last, sum: 6n * n });
  });
});

test('a total that does not fit names its group, and onError does not hide it', async () => {
  const nines = '9'.repeat(38);
  const table = from({
    shop: ['a', 'b', 'b'],
    till: Uint8Array.of(1, 2, 2),
    v: column([nines, `-${nines}`, '-1'], decimal(38, 0)),
  }).groupBy('shop', 'till');
  const totals = (r) => ({ n: count(), due: r.v.sum() });
  for (const options of [{}, { onError() {} }]) {
    const error = await failureOf(() => table.aggregate(totals, options));
    expect(error).toBeInstanceOf(safe.UnderflowError);
    expect(error).toMatchObject({ index: -1, output: 'due', group: { shop: 'b', till: 2 } });
    expect(blamedLine(error)).toContain('r.v.sum()');
  }
});

const byV = (v) => from({ v }).groupBy('v');

test.each([
  ['an eager call', (v) => safe.add(v, 1)],
  ['a result', (v) => from({ v }).select((r) => ({ x: r.v }))],
  ['a key', (v) => byV(v).aggregate(() => ({}))],
])('%s beyond its declared precision is blamed on the line of the call', async (_, call) => {
  const v = new safe.DecimalArray(BigInt64Array.of(1n, 12345n), decimal(3, 1));
  const error = await failureOf(() => call(v));
  expect(error).toMatchObject({ code: 'ERR_OVERFLOW', index: 1, file: __filename });
  expect(String(call)).toContain(blamedLine(error).replace(/^.*?, |\],$/g, ''));
});

describe('misuse', () => {
  const columns = {
    a: Int32Array.of(1, 2),
    wide: BigInt64Array.of(1n, 2n),
    real: Float64Array.of(1, 2),
    price: column(['1.50', '2'], decimal(9, 2)),
    fine: column(['0.5', '0.25'], decimal(30, 20)),
    name: ['x', 'y'],
  };
  const select = (make, options) => from(columns).select((r) => ({ x: make(r) }), options);
  const aggregate = (make) => from(columns).aggregate((r) => ({ x: make(r) }));

  test.each([
    ['+ on an expression', /\badd\b/, () => select((r) => r.a + 1)],
    [
      '> on an expression',
      /\bgt\b/,
      () =>
        from(columns)
          .filter((r) => r.a > 0)
          .select((r) => ({ a: r.a })),
    ],
    ['a misspelt column', /pirce/, () => select((r) => r.pirce.add(1))],
    [
      'a misspelt key',
      /nmae/,
      () =>
        from(columns)
          .groupBy('nmae')
          .aggregate(() => ({ n: count() })),
    ],
    ['a misspelt option', /onErorr/, () => select((r) => r.a, { onErorr() {} })],
    ['mixed integers', /i32.*i64|i64.*i32/, () => select((r) => r.a.add(r.wide))],
    ['a float beside a decimal', /cast/, () => select((r) => r.price.mul(r.real))],
    ['a quotient with no scale', /scale.*rounding/, () => select((r) => r.price.div(r.price))],
    ['a quotient with no rounding', /rounding/, () => select((r) => r.price.div(3, { scale: 2 }))],
    ['a mean with no scale', /scale.*rounding/, () => aggregate((r) => r.price.mean())],
    ['a product of scale 40', /scale/, () => select((r) => r.fine.mul(r.fine))],
    ['a bigint beside a decimal', /bigint/, () => select((r) => r.price.add(1n))],
    [
      'a fractional number beside a decimal',
      /string|'0\.1'/,
      () => select((r) => r.price.add(0.1)),
    ],
    ['a decimal as an index', /integer/, () => select((r) => lookup(columns.a, r.price))],
    ['arithmetic on strings', /string/, () => select((r) => r.name.add(1))],
    ['a number as a condition', /condition|bool/, () => select((r) => when(r.a, r.a, 0))],
    ['a total in select', /aggregate/, () => select((r) => r.a.sum())],
    ['a row in aggregate', /total/, () => aggregate((r) => r.a)],
    ['a row beside a total', /total/, () => aggregate((r) => r.wide.max().sub(r.wide))],
    ['a total of a total', /total/, () => aggregate((r) => r.a.sum().sum())],
    ['a callback that returns nothing', /undefined/, () => from(columns).select(() => {})],
    [
      'an array of numbers as a column',
      /\ba\b/,
      () => from({ a: [1, 2] }).select((r) => ({ x: r.a.add(1) })),
    ],
  ])('%s is a TypeError that says %p', async (_, message, call) => {
    expect(await failureOf(call)).toMatchObject({
      name: 'TypeError',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['a literal that does not fit', /2147483648/, () => select((r) => r.a.add(2 ** 31))],
    ['an unknown rounding', /half_up/, () => select((r) => r.price.round(1, 'half_up'))],
    ['a scale of 39', /39/, () => select((r) => r.price.round(39, 'floor'))],
    [
      'unequal lengths',
      /length/,
      () => from({ a: columns.a, b: Int32Array.of(1) }).select((r) => ({ x: r.a.add(r.b) })),
    ],
    [
      'a short bitmap',
      /validity/,
      () =>
        from({ a: { values: new Int8Array(9), validity: Uint8Array.of(1) } }).select((r) => ({
          x: r.a,
        })),
    ],
  ])('%s is refused with %p', async (_, message, call) => {
    const error = await failureOf(call);
    expect(['TypeError', 'RangeError']).toContain(error.name);
    expect(error.message).toMatch(message);
  });

  test('a column that the formula does not use may be anything', async () => {
    const table = from({ notes: [{}, 3, 4], a: columns.a, when: new Date() });
    expect(lists(await table.select((r) => ({ x: r.a.neg() })))).toEqual({ x: [-1, -2] });
  });

  test('a callback runs on each call, and sees the variables around it', async () => {
    let least = 0;
    const table = from(columns).filter((r) => r.a.gt(least));
    const kept = async () => list((await table.select((r) => ({ a: r.a }))).a);
    expect(await kept()).toEqual([1, 2]);
    least = 1;
    expect(await kept()).toEqual([2]);
  });
});
