'use strict';

// Tables for any formula. A table is a list of runs, each a short pattern of rows repeated, and a row
// makes up its value of whatever column is asked for.

const fc = require('fast-check');
const { Random, range } = require('../../conformance/inputs');
const { evaluate } = require('../model');
const { SMALL, someLimit, valueOf } = require('./values');

/**
 * In one run, most columns share a size. The rest are small, or have a size of their own. With a
 * negative seed all are small.
 */
function profileOf(seed, { name, nullable }) {
  const [ofRun, own] = [new Random(`run ${seed}`), new Random(`run ${seed} ${name}`)];
  const isSmall = seed < 0;
  const shared = isSmall ? ofRun.pick(SMALL) : someLimit(ofRun);
  return {
    limit: own.pick([shared, shared, own.pick(SMALL), isSmall ? shared : someLimit(own)]),
    signed: ofRun.below(3) > 0,
    nullsInEight: nullable ? own.pick([0, 1, 2, 4, 8]) : 0,
  };
}

class Row {
  known = new Map();
  #cells = new Map();

  constructor(runSeed, seed) {
    Object.assign(this, { runSeed, seed });
  }

  /** A null has some value `stored` beneath it, which must never count. */
  cell(column) {
    if (!this.#cells.has(column.name)) {
      const random = new Random(`${this.runSeed} ${this.seed} ${column.name}`);
      const { limit, signed, nullsInEight } = profileOf(this.runSeed, column);
      const present = random.below(8) >= nullsInEight;
      const size = present ? [limit, signed] : [];
      const { type, choices } = column;
      const stored = choices ? random.pick(choices) : valueOf(random, type, ...size);
      this.#cells.set(column.name, { present, stored });
    }
    return this.#cells.get(column.name);
  }

  read(column) {
    const { present, stored } = this.cell(column);
    return present ? stored : null;
  }
}

/** Edge values fail most formulas at once, so a `tame` run leaves out the rows that fail alone. */
function rowsOf(runs, formula) {
  return runs.flatMap(({ seed, pattern, length, tame }) => {
    const rows = pattern
      .map((own) => new Row(seed, own))
      .filter((row) => !tame || evaluate(formula, [row]).failures.length === 0);
    return rows.length === 0 ? [] : range(length ?? rows.length, (i) => rows[i % rows.length]);
  });
}

const seed = fc.noShrink(fc.noBias(fc.nat()));
const pattern = fc.array(seed, { minLength: 1, maxLength: 13, size: 'max' });
const near = (...lengths) =>
  fc.tuple(fc.constantFrom(...lengths), fc.constantFrom(0, -1, 1)).map(([n, off]) => n + off);

const few = fc.record({ seed, pattern, tame: fc.boolean() });
const one = fc.record({ seed, pattern, length: fc.constant(1), tame: fc.boolean() });
const many = (length) => fc.record({ seed, pattern, length, tame: fc.constant(true) });
const runs = (...kinds) =>
  fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 4, size: 'max' });

const tiles = many(near(8, 64, 128, 256, 512, 1024, 2048, 4096));
const shares = many(near(16_384, 32_768, 65_536, 131_072));

const small = fc.record({
  seed: seed.map((x) => -1 - x),
  pattern,
  length: near(256, 1024, 4096, 16_384),
  tame: fc.constant(true),
});

/** A lone row of another size, or one that fails, falls on or beside the end of a tile or a share. */
const TABLES = {
  'a few rows': runs(few),
  'rows of which some fail': runs(
    fc.record({
      seed,
      pattern,
      length: fc.constantFrom(13, 13, 40, 300),
      tame: fc.constant(false),
    }),
  ),
  'several tiles': runs(tiles, tiles, one, few),
  'everyday values': fc.tuple(small, runs(small, small, one)).map((all) => all.flat()),
  'several threads': fc.tuple(shares, runs(one, tiles), shares, runs(one)).map((all) => all.flat()),
};

/** Where to cut a table into batches, as shares of its length, or null to leave it whole. */
const cuts = fc.option(
  fc.array(
    fc.nat(1000).map((n) => n / 1000),
    { maxLength: 5 },
  ),
  { freq: 2 },
);

module.exports = { TABLES, cuts, rowsOf };
