'use strict';

const { Random } = require('../../conformance/inputs');

/** A fuzzer's seeded choices, among them values that no call should take. */
function generator(seed) {
  const random = new Random(`${seed}`);
  const below = (limit) => random.below(limit);
  const pick = (list) => random.pick(list);
  const oneIn = (count) => below(count) === 0;

  const detached = new Uint32Array(4);
  structuredClone(detached, { transfer: [detached.buffer] });
  const junk = () =>
    pick([
      ...[undefined, null, true, '', 'u8', Symbol.iterator, () => {}, {}, [], [[]], [1, 2, 3, 4]],
      ...[-1, 0, 0.5, NaN, Infinity, 2 ** 53, 2 ** 64, -1n, 1n << 200n],
      ...[detached, new ArrayBuffer(8), new Float64Array(3), new Proxy(new Uint32Array(4), {})],
    ]);
  /** The value, or now and then something that does not belong. */
  const mostly = (value, odds = 25) => (oneIn(odds) ? junk() : value);
  return { below, pick, oneIn, junk, mostly };
}

module.exports = { generator };
