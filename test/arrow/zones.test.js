'use strict';

// The model asks Intl for the date and time on a zone's clocks, and never for an offset.

const arrow = require('apache-arrow');
const { Queue } = require('safe-sycl');
const ops = require('safe-sycl/arrow');
const { sameType, TimeType } = require('../../dist/core/value-types');
const { syclCpu } = require('../conformance/sycl-cpu');
const { chunked, read, readTable } = require('./vectors');

const DAY = 86_400;
const [DATE, FLOOR] = [new arrow.DateDay(), { rounding: 'floor' }];
const secondsOf = (text) => Date.parse(text) / 1000;
const dayOf = (text) => secondsOf(text) / DAY;
const textOf = (day) => new Date(day * DAY * 1000).toISOString().split('T')[0];
const vector = (type, values, factor = 1n) =>
  chunked(
    type,
    values.map((x) => (x === null ? null : BigInt(x) * factor)),
  );
const numbers = (result) =>
  Array.from(read(result), (x) => (typeof x === 'bigint' ? Number(x) : x));
const inZone = (zone, ...texts) => vector(new arrow.TimestampSecond(zone), texts.map(secondsOf));

function modelOf(timeZone) {
  const [day, hour, minute, second] = Array(4).fill('numeric');
  const fields = { day, hour, minute, second, hourCycle: 'h23' };
  const { format } = new Intl.DateTimeFormat('en-US', { timeZone, ...fields });
  /** The time on the clocks, in seconds from 1970. */
  const clock = (time) => {
    const [date, h, m, s] = format(time * 1000)
      .match(/\d+/g)
      .map(Number);
    const near = [-1, 0, 1].map((n) => Math.floor(time / DAY) + n);
    const day = near.find((n) => new Date(n * DAY * 1000).getUTCDate() === date);
    return day * DAY + h * 3600 + m * 60 + s;
  };
  const ahead = (time) => clock(time) - time;
  const changes = [];
  // The years of history, the turn of the first 400-year cycle, and the end of a Date's range.
  for (const [first, last] of [
    [1840, 2102],
    [2498, 2502],
    [275_750, 275_752],
  ]) {
    const step = (first === 1840 ? 6 : 20) * DAY;
    let before = ahead(Date.UTC(first, 0) / 1000);
    for (let time = Date.UTC(first, 0) / 1000; time < Date.UTC(last, 0) / 1000; time += step) {
      const after = ahead(time + step);
      let [low, high] = [time, time + step];
      while (after !== before && high - low > 1) {
        const middle = Math.floor((low + high) / 2);
        if (ahead(middle) === before) low = middle;
        else high = middle;
      }
      if (after !== before) changes.push(high);
      before = after;
    }
  }
  const start = (day) => {
    const midnights = [-DAY, DAY].map((n) => day * DAY - ahead(day * DAY + n));
    const near = changes.filter((time) => Math.abs(time - day * DAY) < DAY);
    return Math.min(...[...midnights, ...near].filter((time) => clock(time) >= day * DAY));
  };
  return { clock, changes, start };
}

const queues = {};
const DEVICES = ['host:0', syclCpu()];
beforeAll(() => DEVICES.forEach((id) => (queues[id] = new Queue(id))));
afterAll(() => Promise.all(DEVICES.map((id) => queues[id].dispose())));

describe.each([
  ['America/Havana', 'skips and repeats midnight', 'Second', 1n],
  ['America/St_Johns', 'went back into the day before', 'Millisecond', 1000n],
  ['Pacific/Apia', 'skipped a day and repeated one', 'Second', 1n],
  ['Asia/Gaza', 'has spells of one week', 'Microsecond', 1_000_000n],
])('%s, which %s', (zone, _, unit, factor) => {
  const type = new arrow[`Timestamp${unit}`](zone);
  let model, days, starts, times, dates;
  beforeAll(() => {
    model = modelOf(zone);
    const around = (time) => [-1, 0, 1].map((n) => Math.floor(time / DAY) + n);
    days = [-99_000_000, 0, ...model.changes.flatMap(around)];
    starts = days.map(model.start);
    times = [...model.changes, ...starts].flatMap((time) => [time - 1, time, time + 43_200]);
    dates = times.map((time) => Math.floor(model.clock(time) / DAY));
  });

  test.each(DEVICES)('each rounding gives a date on its clocks, on %s', async (id) => {
    const inDay = times.map((time, i) =>
      time === model.start(dates[i]) ? 0 : Math.max(model.clock(time) - dates[i] * DAY, 1),
    );
    const goesUp = {
      floor: () => false,
      ceiling: (past) => past > 0,
      toward_zero: (past, day) => past > 0 && day < 0,
      half_away_from_zero: (past, day) => past > DAY / 2 || (past === DAY / 2 && day >= 0),
      half_to_even: (past, day) => past > DAY / 2 || (past === DAY / 2 && day % 2 !== 0),
      away_from_zero: (past, day) => past > 0 && day >= 0,
      half_toward_zero: (past, day) => past > DAY / 2 || (past === DAY / 2 && day < 0),
    };
    const each = (f) => Object.fromEntries(Object.keys(goesUp).map((name) => [name, f(name)]));
    const table = await ops
      .from({ at: vector(type, [...times, null], factor) })
      .select((r) => each((rounding) => r.at.cast(DATE, { rounding })), { queue: queues[id] });
    expect(model.changes.length).toBeGreaterThan(20);
    expect(each((name) => numbers(table.getChild(name)))).toEqual(
      each((name) => [...dates.map((day, i) => day + Number(goesUp[name](inDay[i], day))), null]),
    );
  });

  test.each(DEVICES)('a date is the first instant of its day, on %s', async (id) => {
    const columns = {
      day: vector(DATE, days),
      wide: vector(new arrow.DateMillisecond(), days, 86_400_000n),
      start: vector(type, starts, factor),
    };
    const table = await ops.from(columns).select(
      (r) => ({
        cast: r.day.cast(type),
        wide: r.wide.cast(type),
        chosen: ops.when(r.day.isNull(), r.start, r.day),
        apart: r.start.sub(r.day),
        agree: r.day.eq(r.start).and(r.start.between(r.wide, r.day)),
        back: r.start.checkBounds(r.day, r.wide).cast(DATE).cast(type),
      }),
      { queue: queues[id] },
    );
    const counts = starts.map((time) => BigInt(time) * factor);
    expect(readTable(table)).toEqual({
      ...{ cast: counts, wide: counts, chosen: counts, back: counts },
      apart: days.map(() => 0n),
      agree: days.map(() => true),
    });
  });

  test('so is a date that is written as text', async () => {
    const at = vector(type, [...starts, ...starts.map((time) => time - 1)], factor);
    const table = await ops.from({ at }).select((r) => ({ x: r.at.isIn(days.map(textOf)) }));
    expect(numbers(table.getChild('x'))).toEqual([true, false].flatMap((x) => days.map(() => x)));
  });
});

test.each(['-07:00', '-0700', 'Etc/GMT+7', 'America/Phoenix'])(
  'a day in %s is one group',
  async (zone) => {
    const at = inZone(zone, '2026-03-31T00:00:01-07:00', '2026-03-31T23:59:59-07:00');
    const groups = await ops
      .from({ at })
      .groupBy((r) => ({ day: r.at.cast(DATE, FLOOR) }))
      .aggregate((r) => ({ rows: ops.count(), last: r.at.max().cast(DATE, FLOOR) }));
    const day = BigInt(dayOf('2026-03-31'));
    expect(readTable(groups)).toEqual({ day: [day], rows: [2n], last: [day] });
    const start = await ops.cast(groups.getChild('day'), at.type);
    expect(numbers(start)).toEqual([secondsOf('2026-03-31T00:00-07:00')]);
  },
);

test('an evening in New York is before the next date, however that is given', async () => {
  const at = inZone('America/New_York', '2026-03-31T22:00-04:00');
  const table = await ops.from({ at }).select((r) => ({
    before: r.at.lt('2026-04-01'),
    within: r.at.checkBounds('2026-03-31', '2026-04-01').between('2026-03-31', '2026-04-01'),
    until: r.at.sub('2026-04-01'),
    later: r.at.greatest('2026-04-01').sub(r.at),
    instant: r.at.lt(new Date('2026-04-01')),
    day: ops.lit(new Date('2026-04-01')).cast(at.type).cast(DATE, FLOOR),
  }));
  expect(readTable(table)).toEqual({
    before: [true],
    within: [true],
    until: [-7200n],
    later: [7200n],
    instant: [false],
    day: [BigInt(dayOf('2026-03-31'))],
  });
});

test('with no rounding, only the first of two midnights is a date', async () => {
  const at = inZone('America/Havana', '2025-11-02T00:00-04:00', '2025-11-02T00:00-05:00');
  await expect(ops.cast(at, DATE)).rejects.toMatchObject({
    name: 'DomainError',
    index: 1,
    operands: [BigInt(secondsOf('2025-11-02T05:00Z'))],
    expression: 'Fraction lost in timestamp(s, America/Havana) to date(day) conversion',
  });
});

test('beyond the range of a Date, the rules go on, and what does not fit fails', async () => {
  const [type, cycles] = [new arrow.TimestampSecond('Europe/Paris'), 14_000 * 146_097];
  const days = ['2024-01-01', '2024-07-01'].map((text) => dayOf(text) + cycles);
  const starts = await ops.cast(vector(DATE, days), type);
  expect(numbers(starts)).toEqual([days[0] * DAY - 3600, days[1] * DAY - 7200]);
  expect(numbers(await ops.cast(starts, DATE))).toEqual(days);

  for (const extreme of [2n ** 63n - 1n, -(2n ** 63n)]) {
    const cast = ops.cast(vector(type, [0, extreme]), DATE, { rounding: 'ceiling' });
    await expect(cast).rejects.toMatchObject({
      name: 'DomainError',
      index: 1,
      operands: [extreme],
    });
  }
  const nanos = vector(new arrow.TimestampNanosecond('Europe/Paris'), [0, 0]);
  expect(numbers(await ops.lt(nanos, vector(DATE, days)))).toEqual([true, true]);
  await expect(ops.sub(nanos, vector(DATE, days))).rejects.toMatchObject({ name: 'OverflowError' });
});

test.each(['Mars/Olympus', 'BST', '+25:00'])(
  '%s is refused only where it is needed',
  async (zone) => {
    const at = inZone(zone, '2026-01-01T00:00Z');
    expect(numbers(await ops.sub(await ops.add(at, 'PT1S'), at))).toEqual([1]);
    expect(numbers(await ops.eq(at, '2026-01-01T00:00Z'))).toEqual([true]);
    for (const call of [
      () => ops.lt(at, '2026-01-01'),
      () => ops.lt(at, vector(DATE, [0])),
      () => ops.cast(at, DATE, FLOOR),
    ]) {
      await expect(call()).rejects.toThrow(`the time zone '${zone}' is not known`);
    }
  },
);

describe('a timestamp with no zone', () => {
  const [zoned, plain] = ['Europe/Paris', undefined].map((zone) => inZone(zone, '2026-01-01'));

  test.each([
    (r) => r.zoned.lt(r.plain),
    (r) => r.plain.sub(r.zoned),
    (r) => r.zoned.least(r.plain),
    (r) => r.plain.coalesce(r.zoned),
    (r) => r.zoned.checkBounds(r.plain, null),
    (r) => r.zoned.cast(plain.type),
    (r) => r.plain.cast(zoned.type),
  ])('is refused in %s', async (f) => {
    const call = ops.from({ zoned, plain }).select((r) => ({ x: f(r) }));
    await expect(call).rejects.toThrow(/only one has a time zone.*'UTC'/);
  });

  test('mixes once it is cast to UTC', async () => {
    const utc = await ops.cast(plain, new arrow.TimestampMillisecond('Etc/UTC'));
    expect(numbers(await ops.eq(zoned, utc))).toEqual([true]);
    expect(numbers(await ops.cast(utc, plain.type))).toEqual(numbers(plain));
  });
});

test('the names of one zone make one type, and no others do', () => {
  const zones = [
    ['UTC', 'Etc/UTC', '+00:00', '-00:00', 'GMT', 'Z', 'Etc/GMT0'],
    ['Asia/Kolkata', 'Asia/Calcutta'],
    ['America/New_York', 'US/Eastern', 'america/new_york'],
    ['-05:00', '-05', 'Etc/GMT+5'],
    ...['+05:30', '-05:30', 'Mars/Olympus', 'Mars/Tharsis', undefined].map((name) => [name]),
  ];
  const type = (zone) => new TimeType('timestamp', 's', zone);
  for (const names of zones) {
    for (const name of names) {
      expect(zones.flat().filter((other) => sameType(type(name), type(other)))).toEqual(names);
    }
  }
});
