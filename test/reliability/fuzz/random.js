'use strict';

/** A seeded generator (a 32-bit linear congruential one, read from its high bits). */
function generator(seed) {
  let state = seed >>> 0;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = (list) => list[below(list.length)];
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
