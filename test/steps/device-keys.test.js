'use strict';

// The ways in which a device sorts, indexes and probes keys, at sizes and values that the random chains
// seldom reach. The tests run on the SYCL CPU device, and on each GPU that there is.

const safe = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { lists, range } = require('../formulas/support');

const { column, desc, devices, from, lit, nullable, Queue } = safe;
const GPUS = devices().flatMap(({ type, id }) => (type === 'gpu' ? id : []));

const FLOATS = [NaN, -Infinity, -1.5, -0, 0, 2 ** -140, 3, Infinity, -NaN];

/** A function that draws values of a type: either from all of its range, or from a few near zero. */
function drawer(random, type, isSpread) {
  if (type[0] === 'f') return () => FLOATS[random.below(FLOATS.length)];
  const bits = Number(type.slice(1));
  const wrap = type[0] === 'i' ? BigInt.asIntN : BigInt.asUintN;
  const word = (i) => BigInt(random.below(2 ** 32)) << BigInt(32 * i);
  const least = type[0] === 'i' ? -20 : 100;
  return () => {
    const value = isSpread
      ? word(0) | word(1) | word(2) | word(3)
      : BigInt(least + random.below(40));
    return bits < 64 ? Number(wrap(bits, value)) : wrap(bits, value);
  };
}

/** `column` refuses NaN and the infinities, so they are put in afterwards. */
function typed(values, type, canBeNull = values.includes(null)) {
  const isOdd = (x) => typeof x === 'number' && !Number.isFinite(x);
  const finite = values.map((x) => (isOdd(x) ? 0 : x));
  const made = column(finite, canBeNull ? nullable(type) : type);
  for (const [row, x] of values.entries()) if (isOdd(x)) (canBeNull ? made.values : made)[row] = x;
  return made;
}

const rowNumbers = (length) => Int32Array.from({ length }, (_, row) => row);

/** Nulls come last in both directions, and NaN is above every number. */
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  const [x, y] = [a, b].map((value) => (Number.isNaN(value) ? 1 : 0));
  return direction * (x - y || (a < b ? -1 : a > b ? 1 : 0));
}

describe.each([...new Set([syclCpu(), ...GPUS])])('on %s', (id) => {
  let queue;
  beforeAll(() => void (queue = new Queue(id)));
  afterAll(() => queue.dispose());

  /** Makes a call that the device must do all of. An NVIDIA card makes it again once it is compiled. */
  async function expectOnDevice(call, expected) {
    for (let turn = 0; turn < (queue.device.backend === 'cuda' ? 2 : 1); turn++) {
      const used = new Set();
      const onTiming = ({ stages }) => stages.forEach(({ device }) => used.add(device));
      expect(lists(await call({ queue, onTiming }))).toEqual(expected);
      expect([...used]).toEqual([id]);
      await queue.compiled();
    }
  }
  const selecting = (table, name) => (options) =>
    table.select((r) => ({ [name]: r[name] }), options);

  describe('orderBy', () => {
    // A `!` spreads a key over its type, a `?` gives it nulls, and a `-` makes it descend.
    test.each([
      'u8 -i16',
      '-i8!? u32!',
      'u64! i32',
      'i64? -u16!? i64!',
      '-i128 f32? u128!',
      '-f64? i128!? i32',
    ])('%s, in full and only the first rows', async (keys) => {
      const [random, rows] = [new Random(keys), 5003];
      const parts = keys.split(' ').map((key) => {
        const [type] = /\w+/.exec(key);
        const pool = range(60, drawer(random, type, key.includes('!')));
        if (key.includes('?')) pool.fill(null, 0, 6);
        const values = range(rows, () => pool[random.below(pool.length)]);
        return { key, values, column: typed(values, type), direction: key[0] === '-' ? -1 : 1 };
      });
      const table = Object.fromEntries(parts.map(({ key, column }) => [key, column]));
      const ordered = from({ ...table, row: rowNumbers(rows) }).orderBy(
        ...parts.map(({ key, direction }) => (direction < 0 ? desc(key) : key)),
      );
      const row = [...rowNumbers(rows)].sort(
        (i, j) =>
          parts.map((x) => compare(x.values[i], x.values[j], x.direction)).find(Boolean) ?? 0,
      );
      await expectOnDevice(selecting(ordered, 'row'), { row });
      for (const most of [1, 20, 1500]) {
        await expectOnDevice(selecting(ordered.limit(most), 'row'), { row: row.slice(0, most) });
      }
    });
  });

  test.each([1, 7, 900])('allocate ranks the rows of %i groups', async (groups) => {
    const random = new Random('ranks');
    const key = Int32Array.from(range(3000, () => random.below(groups)));
    const weight = key.map(() => 1000 + random.below(100));
    const share = Array(key.length).fill(0);
    // Each exact share is below 1, unless the row is alone, so the greatest weights get a unit each.
    const amount = key.map((own) => Math.max(1, key.filter((other) => other === own).length >> 1));
    const given = new Map();
    for (const row of [...rowNumbers(key.length)].sort((i, j) => weight[j] - weight[i])) {
      given.set(key[row], (given.get(key[row]) ?? 0) + 1);
      if (given.get(key[row]) <= amount[row]) share[row] = 1;
    }
    const table = from({ key, weight, amount }).derive((r) => ({
      share: r.amount.allocate(r.weight, { by: r.key, unit: lit(1, 'i32') }).cast('i32'),
    }));
    await expectOnDevice(selecting(table, 'share'), { share });
  });

  test.each([
    ['i32', false, 20_000],
    ['i64', true, 9000],
    ['i128', true, 50],
  ])('over numbers keys of %s with nulls', async (type, isSpread, spread) => {
    const random = new Random(type);
    const pool = [null, ...range(spread, drawer(random, type, isSpread))];
    const key = range(20_000, () => pool[random.below(pool.length)]);
    const firsts = new Map(key.map((value, row) => [value, row]).reverse());
    const table = from({ key: typed(key, type), row: rowNumbers(key.length) }).derive((r) => ({
      first: r.row.min().over(r.key),
    }));
    await expectOnDevice(selecting(table, 'first'), { first: key.map((x) => firsts.get(x)) });
  });

  test('distinct remembers a stream of filtered rows, as its index grows', async () => {
    const random = new Random('distinct');
    const [batches, seen, row] = [[], new Set(), []];
    let next = 0;
    for (const [i, length] of [3, 2000, 0, 500, 30_000, 40].entries()) {
      const key = range(length, () => BigInt(random.below(10 ** i + 1) - 1) << 70n);
      if (i % 2 === 1) key[1] = null;
      const rows = range(length, () => next++);
      batches.push({ key: typed(key, 'i128', true), row: Int32Array.from(rows) });
      for (const [at, value] of key.entries()) {
        if (rows[at] % 3 === 0 || seen.has(value)) continue;
        seen.add(value);
        row.push(rows[at]);
      }
    }
    const table = () =>
      from(batches.values())
        .filter((r) => r.row.mod(3).ne(0))
        .distinct('key');
    await expectOnDevice((options) => selecting(table(), 'row')(options), { row });
  });

  // Keys near zero are found directly, and the others by hashing.
  test.each([
    ['i8', false],
    ['u64', true],
    ['i32', true],
    ['i128', false],
    ['i128', true],
  ])('a join finds one and two keys of %s (spread: %s)', async (type, isSpread) => {
    const random = new Random(`join ${type}`);
    const pool = [null, ...new Set(range(1500, drawer(random, type, isSpread)))];
    const theirs = pool.filter((_, i) => i % 3 !== 0);
    const ours = range(4001, () => pool[random.below(pool.length)]);
    const [side, theirSide] = [ours, theirs].map((x) => Uint8Array.from(x, () => random.below(2)));
    const other = { key: typed(theirs, type), side: theirSide, row: rowNumbers(theirs.length) };
    const table = from({ key: typed(ours, type), side });
    const rows = new Map(theirs.map((key, row) => [key, row]));

    const byOne = table.join({ key: other.key, row: other.row }, { on: 'key', missing: 'null' });
    const row = ours.map((key) => rows.get(key) ?? null);
    await expectOnDevice(selecting(byOne, 'row'), { row });
    const byTwo = table.join(other, { on: ['side', 'key'], missing: 'null' });
    await expectOnDevice(selecting(byTwo, 'row'), {
      row: row.map((found, i) => (theirSide[found] === side[i] ? found : null)),
    });
  });

  test('a join to no rows finds nothing', async () => {
    const none = { key: new Int32Array(0), row: new Int32Array(0) };
    const table = from({ key: Int32Array.of(0, 1) }).join(none, { on: 'key', missing: 'null' });
    await expectOnDevice(selecting(table, 'row'), { row: [null, null] });
  });

  test.each(['u8', 'i16', 'u32', 'i64', 'i128', 'f32', 'f64'])('asOf searches %s', async (type) => {
    const random = new Random(`asOf ${type}`);
    const draw = drawer(random, type, true);
    const theirs = range(5, (key) =>
      [...new Set(range(3 ** key, draw))]
        .filter((x) => !Number.isNaN(x))
        .map((at) => ({ key, at })),
    ).flat();
    const ours = range(1001, (i) => ({
      key: random.below(6),
      at: i % 4 === 0 ? theirs[random.below(theirs.length)].at : draw(),
    }));
    ours[5].at = null;
    const [table, other] = [ours, theirs].map((rows) => ({
      key: Int32Array.from(rows, ({ key }) => key),
      at: typed(
        rows.map(({ at }) => at),
        type,
      ),
    }));
    const row = ours.map(({ key, at }) => {
      const below = theirs.filter((x) => x.key === key && at !== null && x.at <= at);
      const [best] = below.sort((x, y) => compare(x.at, y.at, -1));
      return best ? theirs.indexOf(best) : null;
    });
    const joined = from(table).join(
      { ...other, row: rowNumbers(theirs.length) },
      { on: 'key', asOf: 'at', missing: 'null' },
    );
    await expectOnDevice(selecting(joined, 'row'), { row });
  });

  test.each([
    ['i8', 3],
    ['f64', 300],
    ['i128', 9000],
  ])('first and last of %s follow a stream in %i groups', async (type, groups) => {
    const random = new Random(`ends ${type}`);
    const draw = drawer(random, type, true);
    const values = new Map();
    const batches = [5, 20_000, 0, 700].map((length) => {
      const key = Int32Array.from(range(length, () => random.below(groups)));
      const x = range(length, () => (random.below(3) === 0 ? null : draw()));
      key.forEach((own, row) => {
        if (!values.has(own)) values.set(own, []);
        if (x[row] !== null) values.get(own).push(x[row]);
      });
      return { key, x: typed(x, type, true) };
    });
    const key = [...values.keys()].sort((a, b) => a - b);
    const at = (place) => key.map((own) => values.get(own).at(place) ?? null);
    const ends = (r) => ({ first: r.x.first(), last: r.x.last() });
    await expectOnDevice(
      (options) => from(batches.values()).groupBy('key').aggregate(ends, options),
      { key, first: at(0), last: at(-1) },
    );
  });

  test('failures after orderBy are explained from a few pages of the held columns', async () => {
    const rows = 200_000;
    const key = Int32Array.from({ length: rows }, (_, row) => (row * 7919) % rows);
    const x = BigInt64Array.from(key, (place) => BigInt(place) + 1n);
    const bad = [70_000, 70_001, 150_000].map((place) => key.indexOf(place));
    for (const row of bad) x[row] += 2n ** 62n;
    const table = await from({ key, x }).upload(queue);
    const total = (options) =>
      table.orderBy('key').aggregate((r) => ({ sum: r.x.mul(2).sum() }), options);
    const expected = bad.map((index) => ({ index, operands: [x[index], 2n] }));

    await expect(total({})).rejects.toMatchObject(expected[0]);
    const errors = [];
    const { sum } = await total({ onError: (error) => errors.push(error) });
    expect(errors).toMatchObject(expected);
    expect(sum).toBe(2n * x.filter((value) => value <= rows).reduce((a, b) => a + b));
    table.dispose();
  });

  test('a signal that comes during a sort ends the call, and the queue goes on', async () => {
    const key = Int32Array.from({ length: 2 ** 22 }, (_, row) => Math.imul(row, 0x9e3779b1));
    const controller = new AbortController();
    const call = from({ key }).orderBy('key').select({ queue, signal: controller.signal });
    setTimeout(() => controller.abort(), queue.device.type === 'gpu' ? 1 : 100);
    await expect(call).rejects.toMatchObject({ name: 'AbortError' });
    const few = from({ key: Int32Array.of(2, 1) }).orderBy('key');
    await expectOnDevice(selecting(few, 'key'), { key: [1, 2] });
  });
});
