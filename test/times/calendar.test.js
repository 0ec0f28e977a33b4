'use strict';

// `truncate` and `extract`, held to Intl's clocks and to the calendar of Date.

const arrow = require('apache-arrow');
const { count, duration, from, lit, TimeArray, timestamp } = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { chunked, readTable } = require('../arrow/vectors');
const { failed } = require('../conformance/model/types');
const { failureOf } = require('../failure');
const { clockAt, DATE, onCalendar, PER_SECOND, timeType } = require('../formulas/model/times');
const { arrayOf } = require('../formulas/random/columns');
const { blamedLine, each, lists, range } = require('../formulas/support');
const { FULL } = require('../tier');
const { dates, DEVICES, instants, openQueues } = require('./support');

const queues = openQueues();
const DAY = 86_400n;
const PARTS = [
  ...['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute'].map((x) => ['truncate', x]),
  ...['year', 'month', 'day', 'weekday', 'hour', 'daysInMonth'].map((x) => ['extract', x]),
];
const OF_DATES = PARTS.filter(([, part]) => part !== 'hour' && part !== 'minute');

const named = (parts, make) =>
  Object.fromEntries(parts.map(([op, part]) => [`${op} ${part}`, make(op, part)]));

/** For each part, the model's counts, with null where it fails. */
const modelled = (parts, type, counts) =>
  named(parts, (op, part) =>
    counts.map((x) => onCalendar(op, part, type, x)).map((x) => (failed(x) ? null : x)),
  );

/** The first few rows in which the package and the model differ. */
async function differences(wanted, parts, type, counts, queue) {
  const table = from({ t: arrayOf({ type }, counts) });
  const got = await table.select((r) => named(parts, (op, x) => r.t[op](x).orNull()), { queue });
  return Object.entries(got).flatMap(([name, { values, validity }]) =>
    Array.from(values.unscaled ?? values, (x, i) => ({
      name,
      time: counts[i],
      got: (validity[i >> 3] >> (i & 7)) & 1 ? BigInt(x) : null,
      wanted: wanted[name][i],
    }))
      .filter((row) => row.got !== row.wanted)
      .slice(0, 3),
  );
}

/** The seconds at which a zone's clocks were set, from the start of one year to that of another. */
function transitionsIn(zone, first, last) {
  const ahead = (time) => clockAt(zone, time) - time;
  const [start, end] = [first, last].map((year) => BigInt(Date.UTC(year, 0) / 1000));
  const found = [];
  for (let time = start, before = ahead(time); time < end; time += 20n * DAY) {
    let [low, high] = [time, time + 20n * DAY];
    const after = ahead(high);
    while (after !== before && high - low > 1n) {
      const middle = (low + high) / 2n;
      if (ahead(middle) === before) low = middle;
      else high = middle;
    }
    if (after !== before) found.push(high);
    before = after;
  }
  return found;
}

describe.each([
  ['Asia/Kolkata', 'is half an hour off', 'ns'],
  ['Asia/Kathmandu', 'moved by a quarter of an hour', 's'],
  ['Australia/Lord_Howe', 'shifts by half an hour', 'ms'],
  ['Pacific/Apia', 'skipped a day and repeated one', 's'],
  ['America/Sao_Paulo', 'had midnights that do not exist', 'us'],
  ...(FULL
    ? ['Pacific/Chatham', 'America/St_Johns', 'Antarctica/Troll', 'Africa/Monrovia']
    : []
  ).map((zone) => [zone, 'sets its clocks at an odd time', 'ms']),
])('%s, which %s', (zone, _, unit) => {
  const type = timeType('timestamp', unit, zone);
  let counts, wanted;
  beforeAll(() => {
    // The tables turn into a cycle in 2100, and wrap in 2500. Nanoseconds end before that.
    const later = unit === 'ns' ? [] : transitionsIn(zone, 2498, 2502);
    const recent = FULL
      ? [[1840, 2102]]
      : [
          [1840, 2040],
          [2098, 2102],
        ];
    const transitions = [...recent.flatMap((years) => transitionsIn(zone, ...years)), ...later];
    expect(transitions.length).toBeGreaterThan(1);
    const around = [0n, 1200n, 1800n, ...(FULL ? [-3600n, 60n, 3600n, DAY] : [])];
    const starts = transitions.flatMap((at) => around.map((x) => (at + x) * PER_SECOND[unit]));
    counts = starts.flatMap((x) => [x - 1n, x]);
    wanted = modelled(PARTS, type, counts);
  });

  test.each(DEVICES)('every part is right at every transition, on %s', async (id) => {
    expect(await differences(wanted, PARTS, type, counts, queues[id])).toEqual([]);
  });
});

test.each([
  ['America/New_York', '2026-11-01T01:30-04:00', '2026-11-01T01:00-04:00'],
  ['America/New_York', '2026-11-01T01:30-05:00', '2026-11-01T01:00-05:00'],
  ['Asia/Kolkata', '2026-01-01T10:10+05:30', '2026-01-01T10:00+05:30'],
  // The clocks go back from 02:00 to 01:30, so that hour lasts for 90 minutes.
  ['Australia/Lord_Howe', '2026-04-05T01:45+10:30', '2026-04-05T01:00+11:00'],
  // They go on from 02:00 to 02:30, so that hour starts late.
  ['Australia/Lord_Howe', '2026-10-04T02:45+11:00', '2026-10-04T02:30+11:00'],
  // They go back from 03:45 to 02:45, so an hour of two o'clock starts again.
  ['Pacific/Chatham', '2026-04-05T02:50+12:45', '2026-04-05T02:45+12:45'],
])('in %s, the hour of %s starts at %s', async (zone, time, start) => {
  const got = await each({ at: instants(zone, time) }, (r) => r.at.truncate('hour'));
  expect(got).toEqual([new Date(start).toISOString()]);
});

describe.each(DEVICES)('on %s', (id) => {
  const spread = ({ min, max }, n) =>
    range(n + 1, (i) => min + ((max - min) * BigInt(i)) / BigInt(n));

  test('every day of a cycle of the calendar is right, as are the furthest dates', async () => {
    const step = FULL ? 1 : 97;
    const days = range(Math.ceil(146_097 / step), (i) => BigInt(i * step - 73_000));
    const counts = [...days, ...spread(DATE, 50), DATE.min + 200n];
    const wanted = modelled(OF_DATES, DATE, counts);
    expect(await differences(wanted, OF_DATES, DATE, counts, queues[id])).toEqual([]);
  });

  test.each(Object.keys(PER_SECOND))('the whole range of %s is right, or fails', async (unit) => {
    for (const zone of [undefined, '-07:00', 'Pacific/Auckland']) {
      const type = timeType('timestamp', unit, zone);
      const sizes = range(21, (i) => 7n << BigInt(3 * i)).flatMap((x) => [x, -x]);
      const counts = [...spread(type, 12), ...sizes, -1n, 0n];
      const wanted = modelled(PARTS, type, counts);
      expect(await differences(wanted, PARTS, type, counts, queues[id])).toEqual([]);
    }
  });
});

test('a result that does not fit names its row and its line', async () => {
  const at = new TimeArray(BigInt64Array.of(0n, -(2n ** 63n)), timestamp('s', 'UTC'));
  const month = await failureOf(() => each({ at }, (r) => r.at.truncate('month')));
  expect(month).toMatchObject({ name: 'DomainError', index: 1, operands: ['-292277022657-01-01'] });
  expect(blamedLine(month)).toContain("truncate('month')");
  const hour = await failureOf(() => each({ at }, (r) => r.at.truncate('hour')));
  expect(hour).toMatchObject({ name: 'UnderflowError', index: 1, operands: [at.at(1)] });
});

test('timeZone comes before the zone of the type', async () => {
  const at = instants('America/Los_Angeles', '2026-03-31T23:30Z');
  const result = await from({ at }).select((r) => ({
    own: r.at.truncate('month'),
    named: r.at.truncate('month', { timeZone: 'Europe/Berlin' }),
    offset: r.at.extract('day', { timeZone: '+00:30' }),
    ofDate: lit(new Date('2026-12-31T20:00Z')).extract('year', { timeZone: 'Asia/Tokyo' }),
  }));
  expect(lists(result)).toEqual({
    own: ['2026-03-01'],
    named: ['2026-04-01'],
    offset: [1],
    ofDate: [2027],
  });
});

test('totals, running values and the results of truncate have zones too', async () => {
  const at = instants('Asia/Tokyo', '1948-05-01T15:30Z', '2026-01-31T15:00Z');
  const totals = await from({ at }).aggregate((r) => ({ last: r.at.max().truncate('month') }));
  expect(totals).toEqual({ last: '2026-02-01' });
  // Japan had summer time in 1948.
  expect(await each({ at }, (r) => r.at.previous().extract('hour'))).toEqual([null, 1]);
  const inKathmandu = (r) => r.at.truncate('hour', { timeZone: 'Asia/Kathmandu' }).extract('day');
  expect(await each({ at }, inKathmandu)).toEqual([2, 31]);
});

test.each(['-07:00', 'America/Phoenix'])('a day in %s is one group', async (zone) => {
  const at = instants(zone, '2026-03-31T00:00:01-07:00', '2026-03-31T23:59:59-07:00');
  for (const dayOf of [(t) => t.truncate('day'), (t) => t.cast('date', { rounding: 'floor' })]) {
    const days = from({ at }).groupBy((r) => ({ day: dayOf(r.at) }));
    const groups = await days.aggregate(() => ({ rows: count() }));
    expect(lists(groups)).toEqual({ day: ['2026-03-31'], rows: [2n] });
  }
});

test('an evening in New York is before the next date', async () => {
  const at = instants('America/New_York', '2026-03-31T22:00-04:00');
  expect(await each({ at }, (r) => r.at.lt('2026-04-01'))).toEqual([1]);
  expect(await each({ at, day: dates('2026-04-01') }, (r) => r.at.lt(r.day))).toEqual([1]);
});

test("Arrow's columns have the same calendar", async () => {
  const millis = (text) => BigInt(Date.parse(text));
  const columns = {
    at: chunked(new arrow.TimestampMillisecond('UTC'), [millis('2026-03-31T20:10Z'), null]),
    wide: chunked(new arrow.DateMillisecond(), [millis('1968-02-29'), millis('1969-12-31')]),
    zone: arrow.vectorFromArray(['Asia/Kolkata', 'UTC']),
  };
  const table = await ops.from(columns).select((r) => ({
    month: r.at.truncate('month', { timeZone: r.zone }),
    hour: r.at.truncate('hour', { timeZone: r.zone }),
    days: r.wide.extract('daysInMonth'),
  }));
  expect(table.schema.fields.map(({ type }) => String(type))).toEqual([
    'Date32<DAY>',
    'Timestamp<MILLISECOND, UTC>',
    'Int32',
  ]);
  expect(readTable(table)).toEqual({
    month: [millis('2026-04-01') / 86_400_000n, null],
    hour: [millis('2026-03-31T19:30Z'), null],
    days: [29n, 31n],
  });
});

test.each([
  [(r) => r.at.truncate('months'), /the period must be .*'month'/],
  [(r) => r.at.extract('minute'), /the field must be .*'weekday'/],
  [(r) => r.at.truncate('day', { zone: 'UTC' }), /zone.*timeZone/],
  [(r) => r.at.truncate('day', { timeZone: 'Mars/Olympus' }), /'Mars\/Olympus' is not known/],
  [(r) => r.at.truncate('day', { timeZone: 60 }), /timeZone must be a name/],
  [(r) => r.at.truncate('day', { timeZone: r.n }), /timeZone must be a name.*i32/],
  [(r) => r.n.extract('year'), /i32 is not supported/],
  [(r) => r.wait.extract('hour'), /duration\(s\) is not supported/],
  [(r) => r.day.truncate('hour'), /a date has no hour/],
  [(r) => r.day.truncate('month', { timeZone: 'UTC' }), /the same day in every zone/],
  [(r) => r.clock.extract('hour', { timeZone: 'UTC' }), /could mean any instant.*'UTC'/],
])('%s is refused', async (make, words) => {
  const columns = {
    at: instants('UTC', '2026-01-01'),
    clock: instants(undefined, '2026-01-01'),
    day: dates('2026-01-01'),
    wait: new TimeArray(BigInt64Array.of(1n), duration('s')),
    n: Int32Array.of(1),
  };
  await expect(each(columns, make)).rejects.toThrow(words);
});
