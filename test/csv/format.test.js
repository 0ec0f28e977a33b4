'use strict';

// Headers, separators, quotes and encodings, as people and their programs save them.

const { gzipSync } = require('node:zlib');
const { count, decimal, fromCsv, nullable, timestamp } = require('safe-sycl');
const { failureOf } = require('../failure');
const { inChunks, rowsIn, rowsOf } = require('./support');

const SCHEMA = { name: 'string', day: 'date', price: decimal(9, 2) };
const CLEAN = 'name,day,price\nZoë,2026-01-31,1234.50\nJürgen,2026-12-03,-0.05\n';
const ROWS = [
  { name: 'Zoë', day: '2026-01-31', price: '1234.50' },
  { name: 'Jürgen', day: '2026-12-03', price: '-0.05' },
];
const GERMAN = 'Name;Day;Price\r\nZoë;31.01.2026;1.234,50 €\r\nJürgen;03.12.2026;-0,05 €\r\n';
const inGermany = { locale: 'de-DE', currency: 'EUR' };
const WINDOWS_1252 = Buffer.from(GERMAN.replaceAll('€', '\x80'), 'latin1');
const UTF_16 = Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le');
const NO_HEADER = CLEAN.slice(CLEAN.indexOf('\n') + 1);
const header = Object.keys(SCHEMA);

test.each([
  ['as it is', CLEAN],
  ['with CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['with CR', CLEAN.replaceAll('\n', '\r')],
  ['with a doubled CR', CLEAN.replaceAll('\n', '\r\r\n')],
  ['with no last line end', CLEAN.trim()],
  ['with a byte-order mark', `\ufeff${CLEAN}`],
  ['with a byte-order mark and quotes', `\ufeff${CLEAN.replace(/[^,\n]+/g, '"$&"')}`],
  ...[';', '\t', '|'].map((c) => [`split by ${JSON.stringify(c)}`, CLEAN.replaceAll(',', c)]),
  ['with spaces around fields', CLEAN.replace(/[^,\n]+/g, ' \t$&  ')],
  ['with spaces around quotes', CLEAN.replace(/[^,\n]+/g, ' "$&" ')],
  ['with a title', `Prices, by name\n"Draft,,\nof "March"\n\n${CLEAN}`],
  ["with Excel's line for the separator", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
  ['with empty lines', CLEAN.replaceAll('\n', '\n\n,,\n , \n,,,,\n')],
  ['with an empty last column', CLEAN.replaceAll('\n', ',\n')],
  ['with a first column of no name', CLEAN.replace(/^./gm, (c, at) => `${at || ''},${c}`)],
  ['with other columns of one name', CLEAN.replaceAll('\n', ',x,x\n')],
  ['with capitals in its header', CLEAN.replace('name,day', ' NAME ,"Day "')],
  ['with a line end in its header', CLEAN.replaceAll('\n', ',"net\nweight"\n')],
  ['as Excel saves it in Germany', GERMAN, inGermany],
  ['in Windows-1252', WINDOWS_1252, { ...inGermany, encoding: 'windows-1252' }],
  ['in UTF-16', UTF_16, { encoding: 'utf-16le' }],
  ['with a separator that is named', CLEAN.replaceAll(',', '^'), { separator: '^' }],
  ['split by spaces', CLEAN.replaceAll(',', ' '), { separator: ' ' }],
  ['with no header', `\ufeff${NO_HEADER}`, { header }],
  ['with no header, and bars', `\n${NO_HEADER.replaceAll(',', '|')}`, { header }],
])('a file %s is read, whole or a byte at a time', async (_, text, options = {}) => {
  expect(await rowsOf(text, SCHEMA, options)).toEqual(ROWS);
  const bytes = inChunks(Buffer.from(text), () => 1);
  expect(await rowsIn(bytes, SCHEMA, options)).toEqual(ROWS);
});

test.each([
  ['is empty', '', /no header with 'name', 'day', 'price': the source is empty/],
  [
    'lacks a column',
    CLEAN.replace('price', 'cost'),
    /with 'price'\. Line 1 has 'name', 'day', 'cost'/,
  ],
  ['has no header', NO_HEADER, /no header with 'name', 'day', 'price'.*`header`/],
  ['has another separator', CLEAN.replaceAll(',', '^'), /no header.*`separator`/],
  ['has a name twice', `x\n${CLEAN.replace('\n', ',Day\n')}`, /line 2 has 'day' more than once/],
  ['is in UTF-16', UTF_16, /not UTF-8 text: name its `encoding`/],
  ['is compressed', gzipSync(CLEAN), /unpack it/],
  ['has its header after 100 lines', 'title\n'.repeat(100) + CLEAN, /first 100 lines/],
  ['has its header after 1 MiB', `${'x'.repeat(2 ** 20)}\n${CLEAN}`, /1 MiB/],
])('a file that %s is refused, with onError too', async (_, text, message) => {
  const error = await failureOf(() => fromCsv(Buffer.from(text), SCHEMA).select({ onError() {} }));
  expect(error).toMatchObject({ name: 'DomainError', code: 'ERR_BAD_CSV' });
  expect(error.message).toMatch(message);
});

test.each([
  ['Windows-1252', Buffer.from(CLEAN, 'latin1'), 'name', /UTF-8.*`encoding`/],
  ['dates with the day first', CLEAN.replace('2026-01-31', '03/04/2026'), 'day', /locale/],
  ['a decimal comma', CLEAN.replace('1234.50', '"1234,50"'), 'price', /locale/],
  ['a currency', CLEAN.replace('1234.50', '€1234.50'), 'price', /currency/],
  ['a blank', CLEAN.replace('1234.50', ''), 'price', /nullable/],
])('a value in %s is refused with the remedy', async (_, text, column, message) => {
  const error = await failureOf(() => rowsOf(text, SCHEMA));
  expect(error).toMatchObject({ name: 'DomainError', index: 0, lineNumber: 2, column });
  expect(error.message).toMatch(message);
});

test('a rounding for cents does not move a date', async () => {
  const read = (rounding) =>
    rowsOf('name,day,price\na,2026-01-31 18:00,1.005\n', SCHEMA, { rounding });
  await expect(read('half_to_even')).rejects.toThrow(/time of day.*timestamp.*`truncate`/);
  expect(await read('floor')).toEqual([{ name: 'a', day: '2026-01-31', price: '1.00' }]);
});

test('the header may be on line 100', async () => {
  expect(await rowsOf('title\n'.repeat(99) + CLEAN, SCHEMA)).toEqual(ROWS);
});

test('bytes that the named encoding does not have are never replaced', async () => {
  const cut = UTF_16.subarray(0, -1);
  const error = await failureOf(() => rowsOf(cut, SCHEMA, { encoding: 'utf-16le' }));
  expect(error.code).toBe('ERR_ENCODING_INVALID_ENCODED_DATA');
});

test('a header with one field has no separator', async () => {
  const rows = await rowsOf('price\n1,50\n"2,25"\n', { price: decimal(9, 2) }, inGermany);
  expect(rows).toEqual([{ price: '1.50' }, { price: '2.25' }]);
  expect(await rowsOf('a,b;c\n', { x: 'string' }, { header: ['x'] })).toEqual([{ x: 'a,b;c' }]);
});

test('a tab before the only name is a separator, and no space', async () => {
  expect(await rowsOf('\tname\n0\tAnn\n', { name: 'string' })).toEqual([{ name: 'Ann' }]);
});

test('with no header, a line that two separators fit is refused', async () => {
  const read = (separator) => rowsOf('1;2,5\n', { a: 'string' }, { header: ['a', 'b'], separator });
  await expect(read()).rejects.toThrow(/split by ',' or by ';'; name the `separator`/);
  expect(await read(';')).toEqual([{ a: '1' }]);
});

test('quotes keep what is inside them, and are plain characters within a field', async () => {
  const text = 'a,n\n" x,\r\n""y"" ",1\n5" nail,2\n6" bolt,3\na""b,4\n"""",5\n';
  const rows = await rowsOf(text, { a: 'string', n: 'u8' });
  expect(rows.map(({ a }) => a)).toEqual([' x,\r\n"y" ', '5" nail', '6" bolt', 'a""b', '"']);
});

test('an empty field is null, and a pair of quotes an empty string', async () => {
  const schema = { a: nullable('string'), b: 'string', c: nullable('i32'), n: 'u8' };
  const text = 'a,b,c,n\n,,,1\n"","","",2\nn/a,x,n/a,3\n';
  expect(await rowsOf(text, schema, { nulls: ['n/a'] })).toEqual([
    { a: null, b: '', c: null, n: 1 },
    { a: '', b: '', c: null, n: 2 },
    { a: null, b: 'x', c: null, n: 3 },
  ]);
});

test('every kind of type is read', async () => {
  const zoned = timestamp('s', 'Europe/Berlin');
  const schema = { a: 'i128', b: 'f64', c: 'bool', d: decimal(38, 2), e: zoned };
  const [a, d] = [String(-(2n ** 127n)), `${'9'.repeat(36)}.99`];
  const text = `e,d,c,b,a\n2026-07-01 12:00:00,${d}4,true,0.1,${a}\n`;
  const [row] = await rowsOf(text, schema, { rounding: 'half_to_even' });
  expect(row).toMatchObject({ a, b: 0.1, c: true, d });
  expect(Date.parse(row.e)).toBe(Date.UTC(2026, 6, 1, 10));
});

test('a file of just its header has typed results', async () => {
  const table = fromCsv(Buffer.from('name,day,price'), SCHEMA);
  const totals = await table.aggregate((r) => ({ rows: count(), sum: r.price.sum() }));
  expect(totals).toEqual({ rows: 0n, sum: null });
  expect((await table.select()).price.type).toEqual(decimal(9, 2));
});

test.each([
  [[5, SCHEMA], /the source must be a path/],
  [[CLEAN, SCHEMA], /a string is a path; pass the text itself as Buffer\.from/],
  [['a.csv'], /schema/],
  [['a.csv', { id: 'u8', ID: 'u8' }], /'id', 'ID' differ only in letter case/],
  [['a.csv', SCHEMA, { delimiter: ';' }], /unknown option 'delimiter'/],
  ...['', '||', '"', '\n', '§', 9].map((separator) => [['a.csv', SCHEMA, { separator }], /ASCII/]),
  [['a.csv', SCHEMA, { header: true }], /header must be an array of names/],
  [['a.csv', SCHEMA, { header: ['name', 'day'] }], /header lacks 'price'/],
  [['a.csv', SCHEMA, { header: [...header, 'Day'] }], /'day' more than once/],
  [['a.csv', SCHEMA, { encoding: 'ansi' }], /TextDecoder knows \(got 'ansi'\)/],
])('bad arguments are refused at once: %#', (args, message) => {
  expect(() => fromCsv(...args)).toThrow(message);
});
