'use strict';

// DeviceArray.subarray and download({ out }).

const { add, BoolArray, checked, column, cumsum, decimal, gt, Queue, sum } = require('safe-sycl');
const { ARRAYS } = require('../conformance/arrays');
const { range } = require('../conformance/inputs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { FULL } = require('../tier');

const TYPES = FULL ? ['u8', 'i16', 'i64', 'u128'] : ['u8', 'i64'];
const DISPOSED = { name: 'LogicError', code: 'ERR_DISPOSED' };
const read = async (array) => [...(await array.download())];

describe.each(['host:0', syclCpu()])('on %s', (id) => {
  let queue;
  beforeAll(() => void (queue = new Queue(id)));
  afterAll(() => queue.dispose());

  test('a view has the bounds that a typed array would', async () => {
    const host = Int16Array.from(range(10));
    const array = await queue.upload(host);
    const bounds = [undefined, 0, -0, 3, 10, 11, -1, -4, -11, Infinity, -Infinity];
    for (const [start, end] of bounds.flatMap((a) => bounds.map((b) => [a, b]))) {
      const view = array.subarray(start, end);
      expect(await view.download()).toEqual(host.slice(start, end));
      expect(await view.subarray(1, -1).download()).toEqual(host.slice(start, end).slice(1, -1));
    }
    expect(() => array.subarray('1')).toThrow('subarray: start must be a number');
    expect(() => array.subarray(0, 1.5)).toThrow('subarray: end must be a whole number');
    expect(() => array.subarray(NaN)).toThrow('subarray: start must be a whole number');
  });

  test.each(TYPES)('a call on %s views keeps within them', async (type) => {
    const of = (values) =>
      ARRAYS[type].from(type.length > 2 && type !== 'i16' ? values.map(BigInt) : values);
    const values = range(70, (i) => i % 3);
    for (const [start, end] of [
      [0, 5],
      [1, 2],
      [3, 70],
      [16, 49],
    ]) {
      const [a, out] = [await queue.upload(of(values)), await queue.upload(of(values))];
      const [from, to] = [a, out].map((array) => array.subarray(start, end));
      const within = (change) => values.map((x, i) => (i >= start && i < end ? change(x, i) : x));
      const upTo = (last) => values.slice(start, last + 1).reduce((x, y) => x + y);
      expect(await sum(from)).toBe(BigInt(upTo(end - 1)));
      await add(from, 100, { out: to });
      expect(await read(out)).toEqual([...of(within((x) => x + 100))]);
      await cumsum(from, { out: to });
      expect(await read(out)).toEqual([...of(within((_, i) => upTo(i)))]);
    }
  });

  test("an error's index is within the view, and what lies outside it cannot fail", async () => {
    const array = await queue.upload(Uint8Array.of(255, 1, 2, 255, 255));
    expect(await read(await add(array.subarray(1, 3), 1))).toEqual([2, 3]);
    await expect(add(array.subarray(1), 1)).rejects.toMatchObject({ index: 2 });
    const { validity } = await checked.add(array.subarray(1, 4), 1);
    expect(await read(validity)).toEqual([0b011]);
  });

  test.each([1, -1, 4096])(
    'an operand that out overlaps by %i is read as it was',
    async (shift) => {
      const [length, from, to] = [50_000, Math.max(-shift, 0), Math.max(shift, 0)];
      const values = Int32Array.from(range(length + Math.abs(shift)));
      const array = await queue.upload(values);
      const out = array.subarray(to, to + length);
      await add(array.subarray(from, from + length), out, { out });
      expect(await out.download()).toEqual(
        Int32Array.from(range(length, (i) => 2 * i + from + to)),
      );
    },
  );

  test('a view outlives its array, an array its view, and neither their queue', async () => {
    const own = new Queue(id);
    const array = await own.upload(Uint8Array.of(1, 2, 3));
    const [first, second, all] = [array.subarray(1), array.subarray(2), array.subarray()];
    first.dispose();
    all.dispose();
    expect(await read(array)).toEqual([1, 2, 3]);
    array.dispose();
    await own.upload(Uint8Array.of(7, 7, 7));
    expect(await read(second)).toEqual([3]);
    for (const gone of [first, all, array]) {
      await expect(gone.download()).rejects.toMatchObject(DISPOSED);
      expect(() => gone.subarray(1)).toThrow('has been disposed');
    }
    own.dispose();
    expect(() => second.subarray()).toThrow('disposed with its queue');
    second.dispose();
  });

  test('a view of decimals holds decimals, and a view of a mask is a mask', async () => {
    const prices = await queue.upload(column(['1.50', '2.25', '3.00'], decimal(9, 2)));
    expect(prices.subarray(1).type).toBe(prices.type);
    expect(await read(prices.subarray(1))).toEqual(['2.25', '3.00']);

    const ones = await queue.upload(new Uint8Array(64).fill(1));
    const mask = await gt(ones, 0);
    expect(await sum(ones.subarray(32), { validity: mask.subarray(32) })).toBe(32n);
  });

  test('download fills out, and gives it', async () => {
    const array = await queue.upload(Int32Array.of(1, 2, 3));
    const around = new Int32Array(5).fill(9);
    const out = around.subarray(1, 4);
    expect(await array.download({ out })).toBe(out);
    expect([...around]).toEqual([9, 1, 2, 3, 9]);

    const prices = await queue.upload(column(['1.50'], decimal(30, 2)));
    expect([...(await prices.download({ out: column(['0'], decimal(30, 2)) }))]).toEqual(['1.50']);
  });

  test('a BoolArray is the out of conditions alone', async () => {
    const [ones, out] = [new Uint8Array(16).fill(1), new BoolArray(16)];
    const array = await queue.upload(ones);
    await (await gt(array, 0)).download({ out });
    expect(await sum(ones, { validity: out })).toBe(16n);
    await expect(array.download({ out })).rejects.toThrow('does not hold conditions');
  });

  test('download refuses an out that does not fit', async () => {
    const array = await queue.upload(BigInt64Array.of(1n));
    const prices = await queue.upload(column(['1.50'], decimal(9, 2)));
    const resizable = new BigInt64Array(new ArrayBuffer(8, { maxByteLength: 16 }));
    for (const [from, out, words] of [
      [array, new BigInt64Array(2), 'lengths differ (the array 1, out 2)'],
      [array, new BigUint64Array(1), 'out must hold i64 (got u64)'],
      [array, array, 'out must be a typed array'],
      [array, null, 'out must be a typed array'],
      [array, resizable, 'its buffer is resizable'],
      [array, column(['1'], decimal(9, 2)), 'out must hold i64 (got decimal(9, 2) as i64)'],
      [prices, new BigInt64Array(1), 'out must hold decimal(9, 2) as i64'],
      [prices, column(['1'], decimal(9, 3)), 'out must hold decimal(9, 2) as i64'],
    ]) {
      await expect(from.download({ out })).rejects.toThrow(words);
    }
  });
});
