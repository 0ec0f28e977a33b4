'use strict';

// Dates, timestamps and durations as people and databases write them.

const { column, duration, TimeArray, timestamp } = require('safe-sycl');
const { FULL } = require('../tier');
const { compare, outcome, read, readAll } = require('./support');

const utc = timestamp('ms', 'UTC');
const newYork = timestamp('s', 'America/New_York');
const _ = undefined;

test.each([
  ['2026-03-04T10:20:30.4Z', _, '2026-03-04T10:20:30.400Z'],
  ['2026-03-04 10:20', _, '2026-03-04T10:20:00.000Z'],
  ['2026/3/4 9:05:00 pm', _, '2026-03-04T21:05:00.000Z'],
  ['2026-03-04 10:20:30+00', _, '2026-03-04T10:20:30.000Z'],
  ['2026-03-04 10:20:30.120000+05:30', _, '2026-03-04T04:50:30.120Z'],
  ['1850-01-01 00:00:00+05:53:28', _, '1849-12-31T18:06:32.000Z'],
  ['2026-03-04 10:20:30 -0800', _, '2026-03-04T18:20:30.000Z'],
  ['2026-03-04 10:20:30 UTC', _, '2026-03-04T10:20:30.000Z'],
  ['0044-03-15 12:00:00+00 BC', _, '-000043-03-15T12:00:00.000Z'],
  ['12345-01-02 00:00:00', _, '+012345-01-02T00:00:00.000Z'],
  ['\ufeff2026-03-04\r', _, '2026-03-04T00:00:00.000Z'],
  ['03/04/2026', 'en-US', '2026-03-04T00:00:00.000Z'],
  ['03/04/2026', 'en-GB', '2026-04-03T00:00:00.000Z'],
  ['2026-03-04', 'en-GB', '2026-03-04T00:00:00.000Z'],
  ['31.12.2026 23:59', 'de-DE', '2026-12-31T23:59:00.000Z'],
  ['1. MÄRZ 2026', 'de-DE', '2026-03-01T00:00:00.000Z'],
  ['30-SEP-2026', 'en-GB', '2026-09-30T00:00:00.000Z'],
  ['31 Dec 2026 12:30 AM', 'en-US', '2026-12-31T00:30:00.000Z'],
  ['Dec 31, 2026, 12 p.m.', 'en-US', '2026-12-31T12:00:00.000Z'],
  ['03/04/2026', _, /`locale` option/],
  ['31 Dec 2026', _, /`locale` option/],
  ['3/4/26', 'en-US', /year must have four digits/],
  ['31/12/2026', 'en-US', /no such date.*en-US writes 12\/31\/2026/],
  ['03/04/2026', 'ja-JP', /as ja-JP writes it/],
  ['1 Mar 2026', 'fi-FI', /as fi-FI writes it/],
  ['31/12/2569', 'th-TH', /another calendar/],
  ['1405/10/10', 'fa-IR', /another calendar/],
  ['2026-02-29', _, /no such date/],
  ['0000-00-00 00:00:00', _, /no such date/],
  ['0000-01-01 BC', _, /no such date/],
  ['2026-03-04 24:00:00', _, /no such date or time/],
  ['2026-03-04 23:59:60', _, /no such date or time/],
  ['2026-03-04 13:00 PM', _, /no such date or time/],
  ['2026-03-04 10:00 EST', _, /names its zone/],
  ['2026-03-04-05:00', _, /not ISO text/],
  ['2026-03-04T10:20:30.0001Z', _, /fraction of a millisecond.*`rounding`/],
  ['infinity', _, /infinite/],
  ['-infinity', _, /infinite/],
  ['1767225600', _, /it is a number/],
  [1767225600000, _, /it is a number/],
  [new Date(NaN), _, /holds no time/],
  [{}, _, /not a string or a Date/],
])('%p in %s gives %p', (value, locale, wanted) => {
  expect(read(value, utc, { locale })).toEqual(outcome(wanted));
});

test.each([
  ['2026-03-04T00:00:00+09:00', 'date', _, '2026-03-04'],
  ['2026-03-04 23:00', 'date', _, /time of day.*timestamp.*`truncate`/],
  ['2026-01-31 18:00', 'date', 'half_to_even', /time of day/],
  ['2026-01-31 06:00:00', 'date', 'half_away_from_zero', /time of day/],
  ['2026-01-31 00:00:00.001', 'date', 'ceiling', /time of day/],
  ['1969-01-31 18:00', 'date', 'toward_zero', /time of day/],
  ['2026-01-31 00:00', 'date', 'ceiling', '2026-01-31'],
  ['1969-03-04 23:00-05', 'date', 'floor', '1969-03-04'],
  ['20260301', 'date', _, /a year, a month and a day, write it as in '2026-12-31'$/],
  [20260301, 'date', _, /a year, a month and a day/],
  ['45000', 'date', _, /spreadsheet's serial day/],
  [45000.5, utc, _, /spreadsheet's serial day/],
  ['1767225600', utc, _, /counts from 1970/],
  ['4714-11-24 BC', 'date', _, '-004713-11-24'],
  ['5874897-12-31', 'date', _, '+5874897-12-31'],
  ['0001-01-01 BC', timestamp('ns'), _, /below the minimum, 1677-09-21/],
  ['9999-12-31', timestamp('ns'), _, /above the maximum, 2262-04-11/],
  ['2026-03-04T10:00+01:00', timestamp('s'), _, '2026-03-04T09:00:00'],
  ['2026-03-08 02:30', newYork, _, /America\/New_York skip/],
  ['2026-11-01 01:30', newYork, _, /twice.*offset/],
  ['2026-11-01 01:30-05', newYork, _, '2026-11-01T06:30:00Z'],
  ['9026-07-01 12:00', newYork, _, '9026-07-01T16:00:00Z'],
  ['2026-07-01 12:00', timestamp('s', '-03:30'), _, '2026-07-01T15:30:00Z'],
  ['2018-11-04', timestamp('s', 'America/Sao_Paulo'), _, '2018-11-04T03:00:00Z'],
  ['2025-11-02', timestamp('s', 'America/Havana'), _, '2025-11-02T04:00:00Z'],
  ['2011-12-30', timestamp('s', 'Pacific/Apia'), _, /skip/],
  [new Date(1500), newYork, _, /fraction of a second/],
  [new Date(1500), newYork, 'half_to_even', '1970-01-01T00:00:02Z'],
])('%p as %s, with the rounding %s, gives %p', (value, type, rounding, wanted) => {
  expect(read(value, type, { rounding })).toEqual(outcome(wanted));
});

test.each([
  ['P1W1DT1H1M1.5S', 'PT193H1M1.5S'],
  ['-PT1H30M', 'PT-1H-30M'],
  ['P0Y0M-1DT2H0M0S', 'PT-22H'],
  ['-00:00:00.25', 'PT-0.25S'],
  ['100:00:00', 'PT100H'],
  ['3 days 04:05:06', 'PT76H5M6S'],
  ['-1 days +02:00:00', 'PT-22H'],
  ['1 day -02:00:00', 'PT22H'],
  ['1 hour 30 minutes', 'PT1H30M'],
  ['1500', 'PT1.5S'],
  [1500, 'PT1.5S'],
  [-1500n, 'PT-1.5S'],
  ['P1M', /months or years/],
  ['1 year 2 mons 3 days', /months or years/],
  ['1:30', /hours and minutes, or minutes and seconds/],
  ['-1 day 02:00:00', /not a duration/],
  ['-1 2:03:04', /not a duration/],
  ['1,500 seconds', /not a duration/],
  ['PT1.5H', /not a duration/],
  ['PT1S1H', /not a duration/],
  ['PT', /not a duration/],
  ['PT0.0005S', /fraction of a millisecond/],
  ['P99999999999999999999W', /above the maximum/],
])('the duration %p gives %p', (value, wanted) => {
  expect(read(value, duration('ms'))).toEqual(outcome(wanted));
});

const UNITS = ['s', 'ms', 'us', 'ns'];

test.each([
  'date',
  ...UNITS.flatMap((unit) => [timestamp(unit), timestamp(unit, 'Asia/Tokyo'), duration(unit)]),
])('whatever a TimeArray of %s prints is read back, in any locale', (type) => {
  const bits = type === 'date' ? 31n : 63n;
  const counts = [0n, -(1n << bits), (1n << bits) - 1n];
  for (let size = 1n; size < 1n << bits; size = size * 3n + 1n) counts.push(size, -size);
  const unscaled = type === 'date' ? Int32Array.from(counts, Number) : BigInt64Array.from(counts);
  const times = new TimeArray(unscaled, type);
  for (const locale of [_, 'de-DE', 'th-TH']) {
    expect(column(times.toJSON(), type, { locale }).unscaled).toEqual(unscaled);
  }
});

const STYLES = [
  { year: 'numeric', month: 'numeric', day: 'numeric', hour: 'numeric', minute: 'numeric' },
  { dateStyle: 'medium', timeStyle: 'medium' },
  { dateStyle: 'long', timeStyle: 'short' },
];
const MOMENTS = Array.from({ length: 24 }, (_, i) => Date.UTC(2026, i % 12, 1 + i, i, 2 * i));

/** Calls `judge` with what is read of each moment's text in each style, and with that moment. */
function forEachWritten(locale, judge) {
  for (const style of STYLES) {
    const texts = MOMENTS.map(
      new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...style }).format,
    );
    readAll(texts, utc, { locale }).forEach((got, i) => judge(texts[i], got, BigInt(MOMENTS[i])));
  }
}

test.each(
  'en-US en-GB en-IN de-DE fr-FR es-ES es-MX pt-BR it nl sv pl cs fi da hu ru tr he ar-EG ja ko zh'.split(
    ' ',
  ),
)('the dates that Intl writes in %s are read back', (locale) => {
  forEachWritten(locale, (text, got, wanted) =>
    expect([text, `${got}`]).toEqual([text, `${wanted}`]),
  );
});

test('in no locale is a date read as another', () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const tags = FULL
    ? Intl.DateTimeFormat.supportedLocalesOf(letters.flatMap((a) => letters.map((b) => a + b)))
    : 'vi th fa kk mn my am lv eu ne'.split(' ');
  const wrong = [];
  for (const locale of [...tags, 'zh-TW', 'fr-CA', 'en-CA', 'en-ZA', 'ar-SA']) {
    try {
      forEachWritten(locale, (text, got, wanted) => {
        if (got !== undefined && got !== wanted) wrong.push([locale, text]);
      });
    } catch (error) {
      if (!/cannot be told from ISO text|not known to this Node/.test(error.message)) throw error;
    }
  }
  expect(wrong).toEqual([]);
});

test.each(['America/New_York', 'Australia/Lord_Howe', 'Pacific/Apia', 'America/Sao_Paulo'])(
  'around each change of the clocks in %s, a time is read only if they show it once',
  (timeZone) => {
    const [QUARTER, DAY] = [900_000, 86_400_000];
    const format = new Intl.DateTimeFormat('sv', {
      timeZone,
      dateStyle: 'short',
      timeStyle: 'medium',
    });
    const aheadAt = (time) => Date.parse(`${format.format(time)}Z`) - time;
    const instants = new Map();
    const texts = [];
    const [first, last] = FULL ? [1975, 2037] : [2010, 2012];
    for (let day = Date.UTC(first); day < Date.UTC(last); day += DAY) {
      if (aheadAt(day) === aheadAt(day + DAY)) continue;
      for (let time = day - 2 * DAY; time < day + 3 * DAY; time += QUARTER) {
        const text = format.format(time);
        instants.set(text, instants.has(text) ? undefined : BigInt(time / 1000));
        if (time < day - DAY || time >= day + 2 * DAY) continue;
        texts.push(new Date(time).toISOString().slice(0, 19).replace('T', ' '));
      }
    }
    const answers = compare(texts, timestamp('s', timeZone), {}, (text) => instants.get(text));
    expect(answers).toContain(undefined);
  },
);
