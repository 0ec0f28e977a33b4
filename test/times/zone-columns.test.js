'use strict';

// A `timeZone` that is a column, which gives each row a zone of its own.

const { column, count, from, fromRows, TimeArray, timestamp, when } = require('safe-sycl');
const { Random } = require('../conformance/inputs');
const { failureOf } = require('../failure');
const { onCalendar, timeType } = require('../formulas/model/times');
const { blamedLine, each, list, lists, range } = require('../formulas/support');
const { runNodeSync } = require('../node');
const { FULL } = require('../tier');
const { DEVICES, instants, openQueues } = require('./support');

const queues = openQueues();
const NOON = '2026-06-01T12:00Z';
const noons = (n) => instants('UTC', ...Array(n).fill(NOON));
const hourOf = (r) => r.at.extract('hour', { timeZone: r.zone });
const hours = (r) => ({ hour: hourOf(r) });

describe.each(DEVICES)('on %s', (id) => {
  test('each row is in its own zone, for all the zones that Intl has', async () => {
    const random = new Random('zones');
    const names = [...Intl.supportedValuesOf('timeZone'), '+05:45', '-03:30'];
    const zone = range(FULL ? 40 : 1, () => names).flat();
    const counts = zone.map(() => (BigInt(random.below(2 ** 30)) - 2n ** 29n) * 7n);
    const at = new TimeArray(BigInt64Array.from(counts), timestamp('s', 'UTC'));
    const starts = (r) => ({ start: r.at.truncate('hour', { timeZone: r.zone }) });
    const { start } = await from({ at, zone }).select(starts, { queue: queues[id] });
    const type = timeType('timestamp', 's', 'UTC');
    const wanted = counts.map((x, i) => onCalendar('truncate', 'hour', type, x, zone[i]));
    expect([...start.unscaled]).toEqual(wanted);
  });

  test('later batches may bring new zones and new years', async () => {
    function* batches() {
      yield { at: noons(2), zone: ['UTC', 'Asia/Tokyo'] };
      yield { at: noons(0), zone: [] };
      yield { at: noons(2), zone: ['Europe/Paris', 'asia/tokyo'] };
      yield { at: instants('UTC', '1948-06-01T12:00Z', NOON), zone: ['Asia/Tokyo', '-0700'] };
    }
    const { hour } = await from(batches()).select(hours, { queue: queues[id] });
    expect(list(hour)).toEqual([12, 21, 14, 21, 22, 5]);
  });

  test('an uploaded table keeps its zones', async () => {
    const table = await from({ at: noons(2), zone: ['Asia/Tokyo', 'UTC'] }).upload(queues[id]);
    expect([...(await (await table.select(hours)).hour.download())]).toEqual([21, 12]);
    table.dispose();
  });

  test('an unknown name is a bad row that shows it', async () => {
    const zone = ['UTC', 'Mars/Olympus', 'Asia/Tokyo', '', 'BST', 'f81d4fae-7dec'];
    const [table, queue] = [from({ at: noons(6), zone }), queues[id]];
    const error = await failureOf(() => table.select(hours, { queue }));
    expect(error).toMatchObject({ name: 'DomainError', index: 1, output: 'hour' });
    expect(error.message).toContain("Unknown time zone 'Mars/Olympus'");
    expect(blamedLine(error)).toContain('const hourOf');

    const skipped = [];
    const onError = ({ index, operands }) => skipped.push([index, ...operands]);
    expect(lists(await table.select(hours, { queue, onError }))).toEqual({ hour: [12, 21] });
    expect(skipped).toEqual([1, 3, 4, 5].map((i) => [i, zone[i]]));
  });
});

test('a null, a filter and a branch that is not taken all hide an unknown name', async () => {
  const at = { values: noons(3), validity: Uint8Array.of(0b110) };
  const zone = { values: ['nowhere', 'nowhere', 'UTC'], validity: Uint8Array.of(0b101) };
  expect(await each({ at, zone }, hourOf)).toEqual([null, null, 12]);

  const columns = { at: noons(2), zone: ['nowhere', 'UTC'] };
  const known = from(columns).filter((r) => r.zone.ne('nowhere'));
  expect(lists(await known.select(hours))).toEqual({ hour: [12] });
  expect(await each(columns, (r) => when(r.zone.eq('UTC'), hourOf(r), -1))).toEqual([-1, 12]);
});

test('the zones may be any expression that has no running value', async () => {
  const zone = { values: ['', 'UTC'], validity: Uint8Array.of(0b10) };
  const hourIn = (zoneOf, timeOf = (r) => r.at) =>
    each({ at: noons(2), zone }, (r) => timeOf(r).extract('hour', { timeZone: zoneOf(r) }));
  expect(await hourIn((r) => r.zone.coalesce('Asia/Tokyo'))).toEqual([21, 12]);
  const earlier = (r) => r.at.previous();
  expect(await hourIn((r) => when(r.zone.isNull(), 'UTC', 'Asia/Tokyo'), earlier)).toEqual([
    null,
    21,
  ]);
  await expect(hourIn((r) => r.zone.previous())).rejects.toThrow(/cannot depend on previous/);
});

test('a key may be the zone of a total, and a StringArray or rows may hold the zones', async () => {
  const zones = ['UTC', 'Asia/Tokyo', 'UTC'];
  const schema = { at: timestamp('ms', 'UTC'), zone: 'string' };
  for (const table of [
    from({ at: noons(3), zone: column(zones, 'string') }),
    fromRows(
      zones.map((zone) => ({ at: NOON, zone })),
      schema,
    ),
  ]) {
    const groups = await table
      .groupBy('zone')
      .aggregate((r) => ({ hour: r.at.max().extract('hour', { timeZone: r.zone }), n: count() }));
    expect(lists(groups)).toEqual({ zone: ['Asia/Tokyo', 'UTC'], hour: [21, 12], n: [1n, 2n] });
  }
});

test('Intl is asked only about the years of the rows, and an abort stops the asking', () => {
  const program = `
    const { from, TimeArray, timestamp } = require('safe-sycl');
    const { prototype } = Intl.DateTimeFormat;
    const { get } = Object.getOwnPropertyDescriptor(prototype, 'format');
    let calls = 0;
    Object.defineProperty(prototype, 'format', { get() { calls++; return get.call(this); } });
    const run = (zone, seconds, signal) =>
      from({ zone, at: new TimeArray(BigInt64Array.from(seconds, BigInt), timestamp('s', 'UTC')) })
        .select((r) => ({ day: r.at.truncate('day', { timeZone: r.zone }) }), { signal });
    (async () => {
      await run(['Europe/Paris', 'Europe/Paris'], [0, 1.8e9]);
      const few = calls;
      const zones = Intl.supportedValuesOf('timeZone');
      const stop = new AbortController();
      const watch = () => (calls > few ? stop.abort() : setImmediate(watch));
      watch();
      const error = await run(zones, zones.map(() => 0), stop.signal).catch((error) => error);
      console.log(JSON.stringify({ few, name: error.name, share: calls / (zones.length * 114) }));
    })();`;
  const { few, name, share } = JSON.parse(runNodeSync(['-e', program]).stdout);
  expect(few).toBeGreaterThan(0);
  expect(few).toBeLessThan(600);
  expect(name).toBe('AbortError');
  expect(share).toBeLessThan(0.5);
});
