'use strict';

// Tens of thousands of groups, where the engine changes how it finds them. The model is too slow for
// that, so the formula is fixed, and its numbers are small enough for a plain loop over doubles.

const assert = require('node:assert/strict');
const fc = require('fast-check');
const { column, count, from, lit } = require('safe-sycl');
const { bitmap, pack } = require('../../conformance/arrays');
const { Random, range } = require('../../conformance/inputs');
const { TYPES } = require('../../conformance/model/types');
const { list } = require('../support');

const ORDERS = {
  shuffled: (random, span) => random.below(span),
  rising: (random, span, share) => Math.floor(span * share),
  falling: (random, span, share) => Math.floor(span * (1 - share)),
  spreading: (random, span, share) => random.below(span * share + 1),
  'moving halfway': (random, span, share) => random.below(span) + (share > 0.5 ? span : 0),
  'with strays': (random, span) => random.below(random.below(3000) ? span : 1000 * span),
};

const cases = fc.noShrink(
  fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(150_000, 300_001),
    span: fc.constantFrom(3000, 66_000, 100_000, 140_000, 2_000_000),
    order: fc.constantFrom(...Object.keys(ORDERS)),
    type: fc.constantFrom('i32', 'u32', 'i64', 'u64', 'i128'),
    place: fc.constantFrom('bottom', 'middle', 'top'),
    // One row in so many has a null key, fails, or is filtered out.
    nulls: fc.constantFrom(0, 0, 5, 50_000),
    failing: fc.constantFrom(0, 1000),
    dropped: fc.constantFrom(0, 2),
    batches: fc.constantFrom(1, 1, 7),
  }),
);

function rowsOf({ seed, rows, span, order, nulls, failing, dropped }) {
  const random = new Random(`${seed}`);
  const oneIn = (n) => n > 0 && random.below(n) === 0;
  return range(rows, (i) => ({
    offset: oneIn(nulls) ? null : ORDERS[order](random, span, i / rows),
    v: oneIn(4) ? null : random.below(2 ** 31) - 2 ** 30,
    divisor: oneIn(failing) ? 0 : 1,
    kept: oneIn(dropped) ? 0 : 1,
  }));
}

function totalsOf(rows) {
  const groups = new Map();
  for (const { offset, v, divisor, kept } of rows) {
    if (!kept || !divisor) continue;
    if (!groups.has(offset)) groups.set(offset, { n: 0, values: [] });
    groups.get(offset).n++;
    if (v !== null) groups.get(offset).values.push(v);
  }
  return [...groups]
    .sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity))
    .map(([offset, { n, values }]) => {
      const fold = (step) => (values.length === 0 ? null : values.reduce(step));
      const sum = fold((a, b) => a + b);
      const [min, max] = [fold((a, b) => Math.min(a, b)), fold((a, b) => Math.max(a, b))];
      return { offset, n, ones: n, sum, real: sum, mean: sum && sum / values.length, min, max };
    });
}

async function check(queue, drawn) {
  const { type, place, nulls, batches } = drawn;
  const rows = rowsOf(drawn);
  const reach = BigInt(rows.reduce((most, { offset }) => Math.max(most, offset), 0));
  const { min, max } = TYPES[type];
  const base = { bottom: min, middle: (min + max - reach) / 2n, top: max - reach }[place];

  function batchOf(part) {
    const field = (name, own) =>
      column(
        part.map((row) => row[name]),
        own,
        { nullable: true },
      );
    const values = pack(
      type,
      part.map(({ offset }) => base + BigInt(offset ?? 0)),
    );
    const validity = bitmap(part.length, (i) => part[i].offset !== null);
    return {
      key: nulls ? { values, validity } : values,
      v: field('v', 'i32'),
      divisor: field('divisor', 'i32').values,
      kept: field('kept', 'u8').values,
    };
  }
  const size = Math.ceil(rows.length / batches);
  const parts = range(batches, (i) => batchOf(rows.slice(i * size, (i + 1) * size)));
  const { key, ...totals } = await from(batches === 1 ? parts[0] : parts.values())
    .filter((r) => r.kept)
    .groupBy('key')
    .aggregate(
      (r) => ({
        n: count(),
        ones: lit(1).div(r.divisor).sum(),
        sum: r.v.sum(),
        real: r.v.cast('f64').sum(),
        mean: r.v.mean(),
        min: r.v.min(),
        max: r.v.max(),
      }),
      { queue, onError() {} },
    );

  const wanted = totalsOf(rows);
  const offset = list(key).map((x) => (x === null ? null : BigInt(x) - base));
  for (const [name, values] of Object.entries({ offset, ...totals })) {
    const got = list(values).map((x) => (x === null ? null : Number(x)));
    assert.equal(got.length, wanted.length, `${got.length} groups, not ${wanted.length}`);
    const i = wanted.findIndex((group, at) => group[name] !== got[at]);
    assert.ok(i < 0, `${name}[${i}] is ${got[i]}, not ${wanted[i]?.[name]}`);
  }
}

module.exports = { cases, check };
