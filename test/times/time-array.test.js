'use strict';

// The types of times, and a TimeArray in each place that takes a column.

const { inspect } = require('node:util');
const safe = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { DATE, PER_SECOND, timeText, timeType } = require('../formulas/model/times');
const { arrayOf, publicTypeOf } = require('../formulas/random/columns');
const { valuesOf } = require('../formulas/random/values');
const { each, lists, range } = require('../formulas/support');
const { dates, DEVICES, instants, openQueues } = require('./support');

const { column, duration, from, TimeArray, timestamp } = safe;
const queues = openQueues();
const waits = (...seconds) => new TimeArray(BigInt64Array.from(seconds, BigInt), duration('s'));

const TYPES = Object.keys(PER_SECOND).flatMap((unit) => [
  timeType('timestamp', unit),
  timeType('timestamp', unit, 'Europe/Paris'),
  timeType('duration', unit),
]);

test.each([DATE, ...TYPES])('any value of $name is printed, and read back', async (type) => {
  const random = new Random(type.name);
  const any = range(60, () => valuesOf(random, type, 5)).flat();
  const counts = [type.min, type.max, 0n, -1n, ...any];
  const [array, texts] = [arrayOf({ type }, counts), counts.map((x) => timeText(type, x))];
  expect([...array]).toEqual(texts);
  expect(array.toJSON()).toEqual(texts);
  expect(texts.map((_, i) => array.at(i))).toEqual(texts);
  expect(column(texts, publicTypeOf(type))).toEqual(array);
  expect(await each({ t: array }, (r) => r.t.isIn(texts))).toEqual(texts.map(() => 1));
});

test('the text is that of a Date, and of a duration in hours', () => {
  const texts = [
    '2026-03-01T12:00:00.050Z',
    '-000001-12-31T23:59:59.999Z',
    '+275760-09-13T00:00:00.000Z',
  ];
  expect([...instants('Asia/Tokyo', ...texts)]).toEqual(texts);
  expect([...instants(undefined, texts[0])]).toEqual(['2026-03-01T12:00:00.050']);
  expect([...waits(0, 93_784, -5400, -86_400)]).toEqual([
    'PT0S',
    'PT26H3M4S',
    'PT-1H-30M',
    'PT-24H',
  ]);
});

test('it is shaped as a DecimalArray is', () => {
  const days = dates('2026-03-01', '1969-12-31', '2000-02-29');
  expect(days).toMatchObject({ type: 'date', unscaled: Int32Array.of(20_513, -1, 11_016) });
  expect([days.length, days.at(-1), days.at(3)]).toEqual([3, '2000-02-29', undefined]);
  const [view, copy] = [days.subarray(1), days.slice(1)];
  days.unscaled[1] = 0;
  expect([String(view), String(copy)]).toEqual(['1970-01-01,2000-02-29', '1969-12-31,2000-02-29']);
  expect(inspect(days, { maxArrayLength: 1 })).toBe(
    "TimeArray(3) date [ '2026-03-01', ... 2 more items ]",
  );
  expect(() => (days[0] = '2026-01-01')).toThrow(TypeError);
  expect(waits(1).type).toBe(duration('s'));
  structuredClone(days.unscaled.buffer, { transfer: [days.unscaled.buffer] });
  expect(() => days.toJSON()).toThrow('the TimeArray has lost its memory');
});

test.each([
  [() => timestamp('day'), /the unit must be .*'ns'/],
  [() => timestamp('ms', 'Mars/Olympus'), /'Mars\/Olympus' is not known/],
  [() => timestamp('ms', 60), /the zone must be a string/],
  [() => duration('ms', 'UTC'), /duration/],
  [() => new TimeArray(BigInt64Array.of(1n), 'date'), /must be an Int32Array/],
  [() => new TimeArray(Int32Array.of(1), duration('s')), /must be a BigInt64Array/],
  [() => new TimeArray(BigInt64Array.of(1n), { kind: 'duration', unit: 's' }), /the type must be/],
])('%s is refused', (make, words) => expect(make).toThrow(words));

test('a nullable column of times is a list with nulls', async () => {
  const { x } = await from({ day: dates('2026-03-01', '2026-03-02') }).select((r) => ({
    x: r.day.previous(),
  }));
  expect([x.length, x.at(0), x.at(-1), [...x]]).toEqual([
    2,
    null,
    '2026-03-01',
    [null, '2026-03-01'],
  ]);
  expect(JSON.stringify(x)).toBe('[null,"2026-03-01"]');
});

test('keys, totals and errors show times as text', async () => {
  const day = dates('2026-03-02', '2026-03-01', '2026-03-02');
  const table = from({ day, wait: waits(30, 2n ** 62n, 60) });
  const groups = await table.groupBy('day').aggregate((r) => ({ least: r.wait.min() }));
  expect(lists(groups)).toEqual({
    day: ['2026-03-01', '2026-03-02'],
    least: ['PT1281023894007607H45M4S', 'PT30S'],
  });
  const short = table.filter((r) => r.wait.lt('PT1H'));
  expect(await short.aggregate((r) => ({ last: r.day.max(), all: r.wait.sum() }))).toEqual({
    last: '2026-03-02',
    all: 'PT1M30S',
  });
  const doubled = (r) => ({ x: r.wait.max().mul(2) });
  expect(await failureOf(() => table.groupBy('day').aggregate(doubled))).toMatchObject({
    name: 'OverflowError',
    group: { day: '2026-03-01' },
    operands: ['PT1281023894007607H45M4S', 2n],
  });
});

test('the batches of a stream must have one type, under any of its names', async () => {
  const last = (...zones) =>
    from(zones.map((zone, i) => ({ at: instants(zone, `202${i}-01-01`) }))).aggregate((r) => ({
      x: r.at.max(),
    }));
  expect(await last('UTC', '+00:00')).toEqual({ x: '2021-01-01T00:00:00.000Z' });
  await expect(last('UTC', 'Asia/Tokyo')).rejects.toThrow(/holds timestamp\(ms, Asia\/Tokyo\)/);
});

describe.each(DEVICES)('on %s', (id) => {
  const at = instants('Europe/Paris', '2026-03-28T23:30Z', '2026-03-29T22:30Z');

  test('the eager functions take times', async () => {
    const on = { queue: queues[id] };
    const apart = await safe.sub(at, '2026-03-29', on);
    expect([apart.type, ...apart]).toEqual([duration('ms'), 'PT30M', 'PT23H30M']);
    expect([...(await safe.add(dates('2026-03-01'), 'PT1S', on))]).toEqual(['2026-03-01T00:00:01']);
    expect([...(await safe.cumsum(await safe.neg(waits(1, 60), on), on))]).toEqual([
      'PT-1S',
      'PT-1M-1S',
    ]);
    expect([...(await safe.ge(at, dates('2026-03-29', '2026-03-31'), on))]).toEqual([1, 0]);
    expect([...(await safe.checked.mul(waits(1, 2n ** 62n), 2, on))]).toEqual(['PT2S', null]);
    expect([await safe.min(at, on), await safe.sum(waits(1, 2), on)]).toEqual([at.at(0), 3n]);
    await expect(safe.checkBounds(at, ['2026-03-01', '2026-03-30'], on)).rejects.toMatchObject({
      index: 1,
      operands: [at.at(1)],
    });
  });

  test('an upload keeps its type, and so do results on the device', async () => {
    const resident = await queues[id].upload(at);
    expect(resident.type).toBe(at.type);
    expect(await resident.subarray(1).download()).toEqual(at.slice(1));
    const table = await from({ at }).upload(queues[id]);
    const { day } = await table.select((r) => ({ day: r.at.truncate('day') }));
    expect([day.type, await day.download()]).toEqual(['date', dates('2026-03-29', '2026-03-30')]);
    await expect(day.download({ out: new Int32Array(2) })).rejects.toThrow(/must hold date/);
    table.dispose();
  });

  test('a formula in a zone ends although its table and its queue are disposed of', async () => {
    const queue = new safe.Queue(id);
    const table = await from({ at }).upload(queue);
    const days = table.groupBy((r) => ({ day: r.at.truncate('day') }));
    const counted = () => days.aggregate(() => ({ rows: safe.count() }));
    const wanted = { day: ['2026-03-29', '2026-03-30'], rows: [1n, 1n] };

    const stages = [];
    const first = table.select((r) => ({ day: r.at.truncate('day') }), {
      onTiming: (x) => stages.push(x),
    });
    await queue.wait();
    await new Promise(setImmediate);
    expect(stages).toHaveLength(1);
    await first;

    const second = counted();
    table.dispose();
    const third = from({ at }).aggregate((r) => ({ hour: r.at.extract('hour').max() }), { queue });
    expect(lists(await second)).toEqual(wanted);
    const fourth = from({ at }).select((r) => ({ day: r.at.truncate('day') }), { queue });
    queue.dispose();
    expect([await third, lists(await fourth)]).toEqual([{ hour: 0 }, { day: wanted.day }]);
  });

  test('a call that needs a zone keeps its place in the queue', async () => {
    const queue = queues[id];
    const source = await queue.upload(instants('Asia/Dubai', '2026-01-01T21:00Z'));
    const out = await queue.upload(dates('1970-01-01'));
    const casting = safe.cast(source, 'date', { rounding: 'floor', out });
    expect([...(await out.download())]).toEqual(['2026-01-02']);
    expect(await casting).toBe(out);
  });
});

test('counts and times are never taken for each other', async () => {
  const [wait, counts] = [waits(1), BigInt64Array.of(1n)];
  await expect(safe.add(wait, wait, { out: counts })).rejects.toThrow(/must hold duration\(s\)/);
  await expect(safe.add(counts, 1n, { out: wait })).rejects.toThrow(/times are not supported here/);
  await expect(safe.add(wait, counts)).rejects.toThrow(/no meaning for duration\(s\) and i64/);
  await expect(safe.sum(dates('2026-01-01'))).rejects.toThrow(/is not supported/);
});
