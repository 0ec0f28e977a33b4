'use strict';

// Titles that hold every name of the schema, and rows that only look like a header.

const { fromCsv } = require('safe-sycl');
const { failureOf } = require('../failure');
const { inChunks, rowsIn, rowsOf, sorted } = require('./support');

const SCHEMA = { customer: 'string' };
const TABLE = 'Customer,Amount\nann,1\nbob,2\n';
const customers = (rows) => rows.map(({ customer }) => customer);

test.each([
  [`Customer\n\n${TABLE}`, /line 1 \(one field\) or line 3 \(2 fields, split by ','\)/, ','],
  [`Customer;ACME\n${TABLE}`, /line 1 \(2 fields, split by ';'\) or line 2 /, ','],
  [`x\rCustomer\r${TABLE.replaceAll('\n', '\r')}`, /line 2 .* or line 3 /, ','],
  [`Customer\n${'note\n'.repeat(98)}${TABLE}`, /line 1 .* or line 100 /, ','],
  ['Customer\n"Amount";"Customer"\n1;ann\n2;bob\n', /line 1 .* or line 2 /, ';'],
  ['By,Customer\nCustomer;Amount;Net, EUR\nann;1;1,5\nbob;2;2,5\n', /line 1 .* or line 2 /, ';'],
  [`Customer,ACME,2026\n${TABLE}`, /line 1 \(3 fields.* or line 2 \(2 fields/, undefined],
])('a header in doubt is refused, and each remedy works: %#', async (text, lines, separator) => {
  const table = fromCsv(Buffer.from(text), SCHEMA);
  const error = await failureOf(() => table.select({ onError() {} }));
  expect(error).toMatchObject({ code: 'ERR_BAD_CSV', message: expect.stringMatching(lines) });
  expect(error.message).toMatch(/a name in the schema/);
  expect(error.message.includes('`separator`')).toBe(separator !== undefined);
  expect(customers(await rowsOf(text, { ...SCHEMA, amount: 'u8' }))).toEqual(['ann', 'bob']);
  if (separator)
    expect(customers(await rowsOf(text, SCHEMA, { separator }))).toEqual(['ann', 'bob']);
});

test('a slow stream is judged as the whole file is', async () => {
  const bytes = Buffer.from(`Customer\nx\n${TABLE}`);
  const slowly = () => inChunks(bytes, () => 13, 70);
  await expect(rowsIn(slowly(), SCHEMA)).rejects.toThrow(/line 1 .* or line 3 /);
  expect(customers(await rowsIn(slowly(), SCHEMA, { separator: ',' }))).toEqual(['ann', 'bob']);
});

test.each([
  ['a value that is the name', 'id,customer\n1,Customer\n2,b\n', ['Customer', 'b']],
  ['one column', 'customer\nCustomer\nSmith, Ann\n', ['Customer', 'Smith, Ann']],
  ['a list in a field', 'customer,tags\na,x|customer|y\nb,z\n', ['a', 'b']],
  ['quoted lists', 'customer,tags\na,"x;customer;y"\nb,"x;customer;y"\n', ['a', 'b']],
  ['a header inside quotes', 'customer,note\na,"x\nCustomer;y\nz"\n', ['a']],
  ['one column of quoted lines', 'customer\n"x\ncustomer,y\nz"\n', ['x\ncustomer,y\nz']],
])('a file with %s is read', async (_, text, wanted) => {
  expect(customers(await rowsOf(text, SCHEMA))).toEqual(wanted);
});

test('one column is read with a separator that no later header has', async () => {
  const read = async (text, separator) => customers(await rowsOf(text, SCHEMA, { separator }));
  expect(await read('customer\nSmith, Customer\n', ';')).toEqual(['Smith, Customer']);
  expect(await read('customer\n"x\ncustomer,y\nz"\n', ',')).toEqual(['x\ncustomer,y\nz']);
});

test('a line that lacks the named separator is a bad row, and no header', async () => {
  const table = fromCsv(Buffer.from(`${TABLE}Customer\n`), SCHEMA, { separator: ',' });
  expect((await sorted(table)).errors).toMatchObject([{ lineNumber: 4 }]);
});

test('a line past the limit of the search is a row', async () => {
  expect(await rowsOf(`Customer\n${'a\n'.repeat(99)}Customer,x\n`, SCHEMA)).toHaveLength(100);
});

test.each(['Net (EUR)', 'a|b [c]*', '5" nails', '"x'])(
  'a title is noticed for the name %s',
  async (name) => {
    const quoted = `"${name.replaceAll('"', '""')}"`;
    const text = `${quoted}\n${quoted} ,n\nann,1\n`;
    await expect(rowsOf(text, { [name]: 'string' })).rejects.toThrow(/line 1 .* or line 2 /);
  },
);
