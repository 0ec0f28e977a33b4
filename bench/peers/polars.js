'use strict';

const { assertAnswer } = require('../queries/answer');
const { optional } = require('./optional');

/** nodejs-polars, or undefined if it is absent. */
function loadPolars(threads) {
  process.env.POLARS_MAX_THREADS = String(threads);
  return optional('nodejs-polars');
}

/** Our way of keeping a decimal, a count of cents, as a decimal of Polars' own. */
function fromCents(pl, name) {
  const money = pl.Decimal(15, 2);
  return pl.col(name).cast(pl.Decimal(17, 2)).div(pl.lit(100).cast(money)).cast(money);
}

/**
 * A lazy query on each of Polars' two engines, once each has given the answer. Polars rounds a
 * product of decimals to their scale, so its totals need only be near.
 */
function onBothEngines(pl, query, answer) {
  return ['in-memory', 'streaming'].map((engine) => {
    const run = () => query.collectSync({ engine });
    const result = run();
    const keys = result.columns.slice(0, answer.keys);
    const sorted = keys.length > 0 ? result.sort(keys) : result;
    const columns = sorted.getColumns().map((series, i) => {
      return series.cast(i < answer.keys ? pl.Int64 : pl.Float64).toTypedArray();
    });
    assertAnswer('Polars', columns, answer);
    return run;
  });
}

module.exports = { fromCents, loadPolars, onBothEngines };
