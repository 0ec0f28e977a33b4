'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { PassThrough, pipeline, Readable } = require('node:stream');
const { pathToFileURL } = require('node:url');
const { createGunzip, gzipSync } = require('node:zlib');
const { count, fromCsv } = require('safe-sycl');
const { failureOf } = require('../failure');
const { inChunks, sorted } = require('./support');

const SCHEMA = { n: 'i64', note: 'string' };
const ROWS = 50_000;
const lines = Array.from({ length: ROWS }, (_, n) => `${n},"say ""${n % 10}"""\n`);
const BYTES = Buffer.from(`n,note\n${lines.join('')}`);
const TOTALS = { sum: BigInt((ROWS * (ROWS - 1)) / 2), sevens: BigInt(ROWS / 10) };

const totalOf = (table, options) =>
  table.aggregate(
    (r) => ({ sum: r.n.sum(), sevens: r.note.eq('say "7"').cast('i64').sum() }),
    options,
  );

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'csv-'));
const file = path.join(folder, 'notes.csv');
beforeAll(() => fs.writeFileSync(file, BYTES));
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Saves the bytes, and unpacks the file as the manual does. */
function gunzipped(bytes) {
  const packed = path.join(folder, `${bytes.length}.csv.gz`);
  fs.writeFileSync(packed, bytes);
  return pipeline(fs.createReadStream(packed), createGunzip(), () => {});
}

test.each([
  ['a path', () => file],
  ['a file URL', () => pathToFileURL(file)],
  ['a Buffer', () => BYTES],
  ['an ArrayBuffer', () => Uint8Array.from(BYTES).buffer],
  ['an array of chunks', () => [BYTES.subarray(0, 9), Buffer.alloc(0), BYTES.subarray(9)]],
])('%s serves any number of calls, at once too', async (_, source) => {
  const table = fromCsv(source(), SCHEMA);
  expect(await Promise.all([totalOf(table), totalOf(table)])).toEqual([TOTALS, TOTALS]);
  expect(await totalOf(table)).toEqual(TOTALS);
});

test.each([
  ['a Node stream', () => fs.createReadStream(file)],
  ['a gunzip', () => gunzipped(gzipSync(BYTES))],
  ['a web stream', () => new Blob([BYTES]).stream()],
  ['a generator', () => inChunks(BYTES, () => 1000)],
])('%s serves one call', async (_, make) => {
  const source = make();
  const table = fromCsv(source, SCHEMA);
  const [first, second] = [totalOf(table), failureOf(() => totalOf(table))];
  expect(await first).toEqual(TOTALS);
  const third = await failureOf(() => totalOf(fromCsv(source, SCHEMA)));
  for (const error of [await second, third]) {
    expect(String(error)).toMatch(/^LogicError: .* read already/);
  }
});

test('a stream that was read elsewhere does not pass for a file of no rows', async () => {
  const stream = Readable.from([BYTES]);
  await stream.toArray();
  const table = fromCsv(stream, SCHEMA, { header: ['n', 'note'] });
  await expect(totalOf(table)).rejects.toThrow(/read already/);
});

test("the source's own error rejects the call, with onError too", async () => {
  const failure = (source) => failureOf(() => totalOf(fromCsv(source, SCHEMA), { onError() {} }));
  const missing = path.join(folder, 'missing.csv');
  expect((await failure(missing)).code).toBe('ENOENT');
  expect((await failure(fs.createReadStream(missing))).code).toBe('ENOENT');
  expect((await failure(folder)).code).toBe('EISDIR');
  expect((await failure(gunzipped(gzipSync(BYTES).subarray(0, -500)))).code).toBe('Z_BUF_ERROR');
  expect((await failure(Readable.from(['n,note\n']))).message).toMatch(/must be a Uint8Array/);
});

test('a large gzip file that is cut short rejects the call', async () => {
  const packed = gzipSync(Buffer.from(`n,note\n${lines.join('').repeat(3)}`), { level: 0 });
  expect(packed.length).toBeGreaterThan(2 ** 20);
  for (const length of [packed.length >> 1, packed.length - 4]) {
    const table = fromCsv(gunzipped(packed.subarray(0, length)), SCHEMA);
    expect((await failureOf(() => totalOf(table, { onError() {} }))).code).toBe('Z_BUF_ERROR');
  }
});

test("the whole rows before a source's error are read first, and the cut one is not", async () => {
  const broken = new Error('the connection was lost');
  async function* source() {
    yield Buffer.from('n,note\nx,a\ny');
    throw broken;
  }
  const heard = [];
  const onError = (error) => heard.push(error.lineNumber);
  expect(await failureOf(() => totalOf(fromCsv(source(), SCHEMA), { onError }))).toBe(broken);
  expect(heard).toEqual([2]);
});

test('bytes that are transferred during a call do not pass for its end', async () => {
  const bytes = new Uint8Array(Buffer.from(`n,note\nx,a\n${'1,a\n'.repeat(1_000_000)}`));
  const onError = () => structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  await expect(totalOf(fromCsv(bytes, SCHEMA), { onError })).rejects.toThrow(/taken away/);
});

test('a call keeps its strings when the next uses its buffers again', async () => {
  const noteOf = (note) => fromCsv(Buffer.from(`n,note\n1,${note}\n`), SCHEMA).select();
  const results = [await noteOf('first'), await noteOf('other')];
  expect(results.map(({ note }) => note)).toEqual([['first'], ['other']]);
});

test('a slow stream may be cut anywhere', async () => {
  const text = 'n,note\r\n1,"é\r\n"""\r\nx,b\r\n';
  const bytes = Buffer.from(text);
  const cutAt = (at) => {
    const sizes = [bytes.length, at];
    return sorted(
      fromCsv(
        inChunks(bytes, () => sizes.pop(), 80),
        SCHEMA,
      ),
    );
  };
  for (const { rows, errors } of await Promise.all([...bytes.keys()].map(cutAt))) {
    expect(rows).toEqual([{ n: '1', note: 'é\r\n"' }]);
    expect(errors).toMatchObject([{ index: 1, lineNumber: 4 }]);
  }
});

test('a bad row ends the call while its stream is still waiting, and closes that', async () => {
  const stream = new PassThrough();
  stream.write('n,note\nx,a\n');
  expect(await failureOf(() => totalOf(fromCsv(stream, SCHEMA)))).toMatchObject({ lineNumber: 2 });
  expect(stream.destroyed).toBe(true);
});

test('a signal ends a call that waits, and closes its stream', async () => {
  const stream = new PassThrough();
  const closed = new Promise((resolve) => stream.on('close', resolve));
  const signal = AbortSignal.timeout(20);
  expect(await failureOf(() => totalOf(fromCsv(stream, SCHEMA), { signal }))).toBe(signal.reason);
  await closed;
});

test.each([
  ['has no header', '', 'a,b\n', /no header/],
  ['has no line end', '', 'a,b', /no header/],
  ['has no line end after its header', 'n,note\n', 'a,b', /line 2 is longer than 16 MiB/],
])('an endless stream that %s is refused and closed', async (_, start, repeated, message) => {
  let isClosed = false;
  function* endless() {
    try {
      yield Buffer.from(start);
      for (const chunk = Buffer.from(repeated.repeat(2 ** 14)); ;) yield chunk;
    } finally {
      isClosed = true;
    }
  }
  await expect(totalOf(fromCsv(endless(), SCHEMA))).rejects.toThrow(message);
  expect(isClosed).toBe(true);
});

test('a file is closed however the call ends', async () => {
  const opened = () =>
    fs.readdirSync('/proc/self/fd').filter((fd) => {
      const link = `/proc/self/fd/${fd}`;
      return fs.existsSync(link) && fs.readlinkSync(link) === fs.realpathSync(file);
    });
  await fromCsv(file, SCHEMA).aggregate(() => ({ rows: count() }));
  await failureOf(() => fromCsv(file, { note: 'u8' }).select());
  await failureOf(() => fromCsv(file, { other: 'u8' }).select());
  expect(opened()).toEqual([]);
});

test('a call that is aborted before it reads closes its stream', async () => {
  const [stream, signal] = [new PassThrough(), AbortSignal.abort()];
  expect(await failureOf(() => totalOf(fromCsv(stream, SCHEMA), { signal }))).toBe(signal.reason);
  expect(stream.destroyed).toBe(true);
});

test('the search for a header ends once quotes have carried it over its limit', async () => {
  // From each of the first lines, the row runs on to the end of the long one.
  const fileWith = (length) => `${'a","b\n'.repeat(50)}${'c'.repeat(length)}"\nn,note\n1,a\n`;
  const select = (length) => fromCsv(Buffer.from(fileWith(length)), SCHEMA).select();
  expect((await select(10)).note).toEqual(['a']);
  await expect(select(2 ** 18)).rejects.toMatchObject({ code: 'ERR_BAD_CSV' });
});
