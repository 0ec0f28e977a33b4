'use strict';

const { count, fromCsv, Queue, toRows } = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');
const { failureOf } = require('../failure');
const { rowsOf, sorted } = require('./support');

const SCHEMA = { id: 'i32', name: 'string', units: 'i32' };
const tableOf = (text) => fromCsv(Buffer.from(text, 'latin1'), SCHEMA);
const where = ({ name, index, lineNumber, column }) => [name, index, lineNumber, column];

/** Each bad row, with its error's class, its column and a part of its message. */
const BAD = [
  ['1,a,x', 'DomainError', 'units', "Cannot read 'x' in column 'units' as i32"],
  ['1,a,2000000000', 'OverflowError', undefined, 'Overflow'],
  ['1,a', 'DomainError', undefined, 'The line has 2 fields, and the header has 3'],
  ['1,a,2,', 'DomainError', undefined, 'The line has 4 fields'],
  ['1,"a\nb"', 'DomainError', undefined, 'which quotes carry over 2 lines, has 2 fields'],
  ['1,"a,2', 'DomainError', undefined, 'A quote is not closed'],
  ['1,"a"b,2', 'DomainError', undefined, 'goes on after its closing quote'],
  ['1,"a\nb\nc","2', 'DomainError', undefined, 'MiB, in a row that quotes carry over 3 lines'],
  ['1,"a\nb","2"x', 'DomainError', undefined, 'quote, in a row that quotes carry over 2 lines'],
  ['1,\xff,2', 'DomainError', 'name', 'UTF-8'],
  ['x,\xff,y', 'DomainError', 'id', "Cannot read 'x'"],
];

/** A file of several blocks, in which the bad rows come round again and again from `first` on. */
function mixedFile(first) {
  const [lines, errors, ids] = [['Title', 'id,name,units'], [], []];
  for (let index = 0, lineNumber = 3; index < 30_000; index++) {
    const bad = index >= first && index % 500 === 0 && BAD[(index / 500) % BAD.length];
    const line = bad ? bad[0] : `${index},"name\nof ${index % 7}",3${index % 9 ? '' : '\n'}`;
    if (bad) errors.push({ at: [bad[1], index, lineNumber, bad[2]], words: bad[3] });
    else ids.push(index);
    lines.push(line);
    lineNumber += line.split('\n').length;
  }
  return { table: tableOf(lines.join('\r\n')), errors, ids };
}

const doubled = (r) => ({ id: r.id, name: r.name, twice: r.units.add(r.units) });

describe.each(['host:0', syclCpu()])('on %s', (device) => {
  let queue;
  beforeAll(() => {
    queue = new Queue(device);
  });
  afterAll(() => queue.dispose());

  test("onError hears of bad lines, bad values and the formula's failures, in order", async () => {
    const { table, errors, ids } = mixedFile(0);
    const heard = [];
    const { id } = await table.select(doubled, { queue, onError: (error) => heard.push(error) });
    expect(heard.map(where)).toEqual(errors.map(({ at }) => at));
    heard.forEach(({ message }, i) => expect(message).toContain(errors[i].words));
    expect(id).toEqual(Int32Array.from(ids));
  });

  test.each([18_000, 18_500, 19_000])('without it, row %i is the first to fail', async (first) => {
    const { table, errors } = mixedFile(first);
    expect(where(await failureOf(() => table.select(doubled, { queue })))).toEqual(errors[0].at);
  });

  test('a bad row is in no group', async () => {
    const totals = await tableOf('id,name,units\n1,a,5\n2,b,x\n3,a,6\n4,c\n')
      .groupBy('name')
      .aggregate((r) => ({ units: r.units.sum() }), { queue, onError() {} });
    expect(toRows(totals)).toEqual([{ name: 'a', units: '11' }]);
  });
});

test('a column that the formula does not use is not read, but every line is checked', async () => {
  const rows = (text) => tableOf(`id,name,units\n${text}`).aggregate(() => ({ n: count() }));
  expect(await rows('x,\xff,y\n')).toEqual({ n: 1n });
  expect(await failureOf(() => rows('1,a,2\n1,a\n'))).toMatchObject({ index: 1, lineNumber: 3 });
});

test('an unclosed quote costs only its own line, however much follows', async () => {
  const rows = 200_000;
  const table = tableOf(`id,name,units\n1,"a,2\n${`1,${'n'.repeat(90)},2\n`.repeat(rows)}`);
  const heard = [];
  const totals = await table.aggregate(() => ({ n: count() }), { onError: (e) => heard.push(e) });
  expect(heard.map(where)).toEqual([['DomainError', 0, 2, undefined]]);
  expect(totals.n).toBe(BigInt(rows));
});

test('short bad lines under a wide header are all reported, and the rows after them read', async () => {
  const names = Array.from({ length: 200 }, (_, i) => `c${i}`);
  const text = `${names}\n${'x\n'.repeat(1000)}${names.map(() => 7)}`;
  const schema = Object.fromEntries(names.map((name) => [name, 'u8']));
  const { rows, errors } = await sorted(fromCsv(Buffer.from(text), schema));
  expect(errors.map(({ lineNumber }) => lineNumber - 2)).toEqual([...Array(1000).keys()]);
  expect(rows).toEqual([Object.fromEntries(names.map((name) => [name, 7]))]);
});

test('a row may have 16 MiB, and a longer one ends the call after the rows before it', async () => {
  const file = (bytes) => `id,name,units\nx,a,1\n1,${'n'.repeat(bytes - 5)},2\n3,c,4\n`;
  const heard = [];
  const ids = (bytes) =>
    tableOf(file(bytes)).select((r) => ({ id: r.id }), { onError: (e) => heard.push(e.index) });
  expect([...(await ids(2 ** 24)).id]).toEqual([1, 3]);
  const error = await failureOf(() => ids(2 ** 24 + 1));
  expect(error).toMatchObject({ code: 'ERR_BAD_CSV', lineNumber: 3 });
  expect(error.message).toBe('fromCsv: line 3 is longer than 16 MiB');
  expect(heard).toEqual([0, 0]);
});

test('one of the `nulls` is a bad row in a column that is not nullable', async () => {
  const error = await failureOf(() => rowsOf('id,name,units\n1,-,2', SCHEMA, { nulls: ['-'] }));
  expect(where(error)).toEqual(['DomainError', 0, 2, 'name']);
});
