'use strict';

// A million times of one year, counted by their month in a zone.

const assert = require('node:assert');
const { column, count, from, TimeArray, timestamp } = require('safe-sycl');
const { seeded } = require('../data');

const ROWS = 1_000_000;
const QUARTERS = 365 * 24 * 4;
const START = Date.UTC(2026, 0, 1);

/** Each row has one of the `zones`. Few times are used with many zones, so that Intl can check them all. */
function timesIn(zones) {
  const random = seeded();
  const choices = Array.from(
    { length: Math.ceil(QUARTERS / zones.length) },
    () => START + (random() % QUARTERS) * 900_000 + (random() % 900_000),
  );
  const picks = Int32Array.from({ length: ROWS }, () => random() % (choices.length * zones.length));
  const names = Array.from(picks, (pick) => zones[pick % zones.length]);
  const millis = BigInt64Array.from(picks, (x) => BigInt(choices[Math.floor(x / zones.length)]));
  const at = new TimeArray(millis, timestamp('ms', 'UTC'));
  const table = from({ at, zone: column(names, 'string') });

  function countByMonth(options) {
    const [timeZone] = zones;
    const monthOf = (r) => ({ month: r.at.truncate('month', { timeZone }) });
    const ownMonthOf = (r) => ({ month: r.at.truncate('month', { timeZone: r.zone }) });
    const groups = table.groupBy(zones.length > 1 ? ownMonthOf : monthOf);
    return groups.aggregate(() => ({ rows: count() }), options);
  }

  function verify({ month, rows }) {
    const formats = zones.map((timeZone) => new Intl.DateTimeFormat('sv-SE', { timeZone }));
    const months = choices.flatMap((time) => formats.map((x) => x.format(time).slice(0, 7)));
    const wanted = {};
    for (const pick of picks) wanted[months[pick]] = (wanted[months[pick]] ?? 0) + 1;
    const got = Array.from(month, (day, i) => [day.slice(0, 7), Number(rows[i])]);
    assert.deepStrictEqual(Object.fromEntries(got), wanted);
  }

  return { countByMonth, verify };
}

module.exports = { timesIn };
