'use strict';

// What must work on every JavaScript runtime. It uses nothing but the package and node:assert.

const assert = require('node:assert/strict');
const { add, column, count, decimal, devices, from, mul, sum } = require('../..');
const { OverflowError, Queue } = require('../..');

/** Large enough that a call leaves the caller's thread, and that a new result comes from the pool. */
const LARGE = 2 ** 23;

const counting = () => new Int32Array(LARGE).map((_, i) => i);

function assertEach(array, expectedAt) {
  assert.equal(array.length, LARGE);
  const wrong = array.findIndex((value, i) => value !== expectedAt(i));
  assert.equal(wrong, -1, `element ${wrong} is ${array[wrong]}`);
}

const CHECKS = {
  async 'an add'() {
    const result = await add(BigInt64Array.of(1n, 2n ** 62n), BigInt64Array.of(-3n, 5n));
    assert.deepEqual(result, BigInt64Array.of(-2n, 2n ** 62n + 5n));
  },

  async 'an add that overflows'() {
    const error = await add(Uint8Array.of(1, 255, 255), 1).catch((reason) => reason);
    assert.ok(error instanceof OverflowError, `it gave ${error}`);
    assert.equal(error.index, 1);
  },

  async 'a sum'() {
    const total = (BigInt(LARGE) * BigInt(LARGE - 1)) / 2n;
    assert.equal(await sum(counting(), { type: 'i64' }), total);
  },

  // A runtime that copies arrays must copy each when its call starts, and not when it is made.
  async 'calls that read what earlier, unawaited calls write'() {
    const [first, second] = [new Int32Array(LARGE), new Int32Array(LARGE)];
    const results = await Promise.all([
      add(counting(), 1, { out: first }),
      mul(first, 3, { out: second }),
      add(second, first, { out: second }),
    ]);
    assert.ok(results[2] === second, 'the result is not `out` itself');
    assertEach(first, (i) => i + 1);
    assertEach(second, (i) => 4 * (i + 1));
  },

  async 'large new results'() {
    const values = counting();
    const results = [await add(values, 7), await mul(values, 2)];
    assertEach(results[0], (i) => i + 7);
    assertEach(results[1], (i) => 2 * i);
  },

  async 'a formula over batches of decimals and strings'() {
    const batch = {
      shop: ['b', 'a', 'b', 'a'],
      units: Int32Array.of(3, 1, 2, 0),
      price: column(['19.99', '250.00', '0.01', '7.00'], decimal(15, 2)),
    };
    const { shop, due, lines } = await from([batch, batch])
      .filter((r) => r.units.gt(0))
      .groupBy('shop')
      .aggregate((r) => ({ due: r.price.mul(r.units).sum(), lines: count() }));
    assert.deepEqual([...shop, ...due, ...lines], ['a', 'b', '500.00', '119.98', 2n, 4n]);
  },

  async 'a large formula that leaves out a failing row'() {
    const failed = [];
    const { share } = await from({ x: counting() }).select(
      (r) => ({ share: r.x.div(r.x.sub(5)) }),
      { onError: ({ index }) => failed.push(index) },
    );
    assert.deepEqual(failed, [5]);
    assert.deepEqual([share.length, share[4], share[5], share.at(-1)], [LARGE - 1, -4, 6, 1]);
  },

  // These go through the C library, and each is at or just beside a tie between two floats.
  'floats from text'() {
    const texts = [
      '9007199254740993',
      '9007199254740993.000000000000000000001',
      '2.4703282292062328e-324',
    ];
    const rounding = 'half_to_even';
    assert.deepEqual(column(texts, 'f64', { rounding }), Float64Array.from(texts, Number));
    const singles = column(['16777217', '16777217.000000000001'], 'f32', { rounding });
    assert.deepEqual(singles, Float32Array.of(2 ** 24, 2 ** 24 + 2));
    assert.throws(() => column(['1e400'], 'f64', { rounding }), /would become infinite/);
  },

  async 'device arrays'() {
    const queue = new Queue('host:0');
    const doubled = await mul(await queue.upload(counting()), 2);
    assertEach(await doubled.download(), (i) => 2 * i);
    queue.dispose();
  },

  async 'an abort'() {
    const queue = new Queue('host:0');
    const values = counting();
    const out = new Int32Array(LARGE);
    const controller = new AbortController();
    const reason = new Error('no longer wanted');

    const ahead = Array.from({ length: 20 }, () => add(values, 1, { queue, out }));
    const dropped = add(values, 2, { queue, out, signal: controller.signal });
    controller.abort(reason);
    await assert.rejects(dropped, (error) => error === reason);
    await Promise.all(ahead);
    await queue.wait();
    assertEach(out, (i) => i + 1);
    queue.dispose();
  },

  'the list of devices'() {
    assert.ok(devices().some(({ id }) => id === 'host:0'));
  },
};

async function main() {
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      await check();
    } catch (cause) {
      throw new Error(`The check of ${name} failed.`, { cause });
    }
  }
  console.log(`${Object.keys(CHECKS).length} checks passed`);
}

// Set first, so that a call that never settles cannot end the process as a success.
process.exitCode = 1;
main().then(
  () => (process.exitCode = 0),
  (error) => console.error(error),
);
