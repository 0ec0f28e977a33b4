'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { PassThrough, pipeline, Readable } = require('node:stream');
const { setTimeout: sleep } = require('node:timers/promises');
const { pathToFileURL } = require('node:url');
const zlib = require('node:zlib');
const arrow = require('apache-arrow');
const { count, fromIPC } = require('safe-sycl/arrow');
const { failureOf } = require('../failure');
const { inChild } = require('../node');
const { readTable } = require('./vectors');

const KEY = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8());
const TABLE = (() => {
  const k = arrow.vectorFromArray(['a', 'b', 'a', 'b', 'c'], KEY);
  const whole = new arrow.Table({ k, v: arrow.makeVector(Int32Array.of(1, 2, 4, 8, 16)) });
  return whole.slice(0, 2).concat(whole.slice(2));
})();
const TOTALS = { k: ['a', 'b', 'c'], v: [5n, 10n, 16n] };
const STREAM = Buffer.from(arrow.tableToIPC(TABLE));

const totalsOf = async (table, options) =>
  readTable(await table.groupBy('k').aggregate((r) => ({ v: r.v.sum() }), options));
const totals = (source, options) => totalsOf(fromIPC(source), options);

let folder;
beforeAll(() => (folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ipc-')))));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function saved(bytes) {
  const file = path.join(folder, `${fs.readdirSync(folder).length}.arrow`);
  fs.writeFileSync(file, bytes);
  return file;
}

/** Gives the bytes a few at a time, always in the same memory. */
async function* refilling(bytes) {
  const buffer = Buffer.alloc(7);
  for (let at = 0; at < bytes.length; at += 7) yield buffer.subarray(0, bytes.copy(buffer, 0, at));
}

describe.each(['stream', 'file'])('the %s format', (format) => {
  const bytes = Buffer.from(arrow.tableToIPC(TABLE, format));

  test.each([
    ['a path', () => saved(bytes)],
    ['a file URL', () => pathToFileURL(saved(bytes))],
    ['bytes at an odd address', () => Buffer.concat([Buffer.of(0), bytes]).subarray(1)],
    ['an ArrayBuffer', () => new Uint8Array(bytes).buffer],
    ['an array of chunks', () => [bytes.subarray(0, 3), Buffer.alloc(0), bytes.subarray(3)]],
  ])('in %s serves any number of calls', async (_, make) => {
    const table = fromIPC(make());
    const results = [
      await totalsOf(table),
      ...(await Promise.all([table, table].map((t) => totalsOf(t)))),
    ];
    expect(results).toEqual([TOTALS, TOTALS, TOTALS]);
  });

  test.each([
    ['a file stream', () => fs.createReadStream(saved(bytes), { highWaterMark: 50 })],
    [
      'a gunzip',
      () =>
        pipeline(fs.createReadStream(saved(zlib.gzipSync(bytes))), zlib.createGunzip(), () => {}),
    ],
    ['a web stream', () => new Response(bytes).body],
    ['a generator that refills its buffer', () => refilling(bytes)],
  ])('in %s serves one call, which another does not disturb', async (_, make) => {
    const source = make();
    const table = fromIPC(source);
    const [first, second] = await Promise.allSettled([totalsOf(table), totalsOf(table)]);
    expect([first.value, second.reason?.name]).toEqual([TOTALS, 'LogicError']);
    await expect(totals(source)).rejects.toMatchObject({ name: 'LogicError' });
  });

  test('is read with batches larger than one read of a file', async () => {
    const part = arrow.tableFromArrays({ v: Int32Array.from({ length: 300_001 }, (_, i) => i) });
    const table = fromIPC(saved(arrow.tableToIPC(part.concat(part), format)));
    expect(await table.aggregate((r) => ({ v: r.v.sum() }))).toEqual({ v: 300_000n * 300_001n });
  });

  test('is read as Polars writes it', async () => {
    const write = (polars, format) => {
      const frame = polars.DataFrame([
        polars.Series('k', ['a', 'b', 'a', 'b', 'c']),
        polars.Series('v', [1, 2, 4, 8, 16], polars.Int32),
      ]);
      return [...(format === 'file' ? frame.writeIPC() : frame.writeIPCStream())];
    };
    // Polars declares a class named String, which clashes with a global that Jest injects.
    const { value } = inChild(write, { tools: 'nodejs-polars', data: format });
    expect(await totals(Uint8Array.from(value))).toEqual(TOTALS);
  });

  test('is refused if it is cut anywhere', async () => {
    const messages = new Set();
    for (let length = 1; length < bytes.length; length++) {
      const error = await failureOf(() => totals(bytes.subarray(0, length)));
      messages.add(`${error.name} ${error.code} ${error.message.split(':', 2).join(':')}`);
    }
    expect([...messages]).toEqual(['DomainError ERR_BAD_IPC fromIPC: the source is cut short']);
  });

  test('survives any 32-bit word becoming huge', async () => {
    const outcomes = new Set();
    for (let at = 3; at < bytes.length; at += 4) {
      const damaged = Buffer.from(bytes).fill(0x7f, at, at + 1);
      outcomes.add(
        await totals(damaged).then(
          () => 'read',
          ({ code }) => code,
        ),
      );
    }
    expect([...outcomes]).toContain('ERR_BAD_IPC');
    expect([...outcomes]).not.toContain(undefined);
  });

  test('with a schema and no batch gives a typed, empty result', async () => {
    const writer =
      format === 'file' ? new arrow.RecordBatchFileWriter() : new arrow.RecordBatchStreamWriter();
    const table = fromIPC(writer.reset(undefined, TABLE.schema).finish().toUint8Array(true));
    const result = await table.select((r) => ({ k: r.k, v: r.v.add(1) }));
    expect([result.numRows, result.schema.fields.join()]).toEqual([0, 'k: Utf8,v: Int32']);
    expect(await table.aggregate(() => ({ rows: count() }))).toEqual({ rows: 0n });
    await expect(table.select((r) => ({ x: r.misspelt }))).rejects.toThrow('misspelt');
  });

  test('is refused if it is big-endian', async () => {
    const { Schema } = require('apache-arrow/fb/schema');
    const spy = jest.spyOn(Schema, 'addEndianness');
    spy.mockImplementation((builder) => builder.addFieldInt16(0, 1, 0));
    const bigEndian = arrow.tableToIPC(TABLE, format);
    spy.mockRestore();
    await expect(totals(bigEndian)).rejects.toThrow('it is big-endian');
  });
});

test('the format of Arrow before 0.15 is read', async () => {
  const writer = arrow.RecordBatchStreamWriter.writeAll(TABLE, { writeLegacyIpcFormat: true });
  expect(await totals(writer.toUint8Array(true))).toEqual(TOTALS);
});

test('streams that follow one another are all read, unless one is unfinished', async () => {
  const other = arrow.tableToIPC(
    new arrow.Table({
      k: arrow.vectorFromArray(['c'], KEY),
      v: arrow.makeVector(Int32Array.of(32)),
    }),
  );
  expect(await totals([STREAM, other])).toEqual({ ...TOTALS, v: [5n, 10n, 48n] });
  await expect(totals([STREAM.subarray(0, -8), other])).rejects.toThrow('no end-of-stream marker');
});

test('files that follow one another are refused, since only the last footer would be read', async () => {
  const [whole, part, none] = [TABLE, TABLE.slice(0, 2), new arrow.Table(TABLE.schema)].map(
    (table) => arrow.tableToIPC(table, 'file'),
  );
  for (const last of [whole, part, none]) {
    await expect(totals([last])).resolves.toHaveProperty('k');
    await expect(totals([whole, last])).rejects.toMatchObject({ code: 'ERR_BAD_IPC' });
  }
});

test('a web address is refused, with the way to read one', () => {
  expect(() => fromIPC('http://127.0.0.1/sales.arrows')).toThrow("a response's body");
});

test.each([
  ['nothing', Buffer.alloc(0), /is empty/],
  ['CSV', Buffer.from('day,units\n1,2\n'), /not Arrow IPC/],
  ['gzip', zlib.gzipSync(STREAM), /not Arrow IPC/],
  ['zeros', Buffer.alloc(64), /not Arrow IPC/],
  ['a stream and then text', [STREAM, Buffer.from('Segmentation fault')], /not Arrow IPC/],
  ['strings', Readable.from(['text']), /each chunk of the source must be a Uint8Array/],
  ['record batches', TABLE.batches, /each chunk of the source must be a Uint8Array/],
])('a source of %s is refused', async (_, source, message) => {
  await expect(totals(source)).rejects.toThrow(message);
});

test.each([undefined, 5, {}, Promise.resolve(STREAM), new Int32Array(4)])(
  '%p is no source',
  (x) => {
    expect(() => fromIPC(x)).toThrow('fromIPC: the source must be a path, a file URL, bytes or');
  },
);

describe("the call rejects with the source's own error", () => {
  test('if a file is missing, even if the stream fails before the call', async () => {
    const missing = path.join(folder, 'missing');
    const tables = [missing, fs.createReadStream(missing)].map((source) => fromIPC(source));
    await sleep(50);
    for (const table of tables) {
      await expect(totalsOf(table)).rejects.toMatchObject({ code: 'ENOENT', path: missing });
    }
  });

  test.each([0, 20, STREAM.length - 8, STREAM.length])('after %i bytes', async (length) => {
    const error = new Error('lost');
    async function* failing() {
      yield STREAM.subarray(0, length);
      throw error;
    }
    for (const source of [failing(), Readable.from(failing()), ReadableStream.from(failing())]) {
      await expect(totals(source)).rejects.toBe(error);
    }
  });

  test('if a connection drops', async () => {
    const server = http.createServer((_, response) => {
      response.write(STREAM.subarray(0, -8), () => response.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const [response] = await once(
      http.get(`http://127.0.0.1:${server.address().port}`),
      'response',
    );
    const error = await failureOf(() => totals(response)).finally(() => server.close());
    expect(error.code).toBe('ECONNRESET');
  });
});

describe('the source is closed', () => {
  /** Each gives a source that stalls after `bytes`, and a promise that it has been closed. */
  const STALLING = Object.entries({
    'a Node stream'(bytes) {
      const stream = new PassThrough();
      stream.write(bytes);
      return [stream, new Promise((resolve) => stream.on('close', resolve))];
    },
    'a web stream'(bytes) {
      let stream;
      const closed = new Promise((cancel) => {
        stream = new ReadableStream({ start: (controller) => controller.enqueue(bytes), cancel });
      });
      return [stream, closed];
    },
    'an iterator'(bytes) {
      const steps = [{ value: bytes }];
      const iterator = { next: () => steps.pop() ?? new Promise(() => {}) };
      const closed = new Promise((resolve) => (iterator.return = resolve));
      return [{ [Symbol.asyncIterator]: () => iterator }, closed];
    },
  });

  test.each(STALLING)('on abort, while %s is stalled', async (_, make) => {
    for (const length of [0, 20, STREAM.length - 8]) {
      const [source, closed] = make(STREAM.subarray(0, length));
      const error = await failureOf(() => totals(source, { signal: AbortSignal.timeout(30) }));
      expect(error.name).toBe('TimeoutError');
      await closed;
    }
  });

  test.each(STALLING)('when the signal was aborted already, as %s', async (_, make) => {
    const [source, closed] = make(STREAM);
    await expect(totals(source, { signal: AbortSignal.abort('no') })).rejects.toBe('no');
    await closed;
  });

  test.each(STALLING)('when a row, the formula or the bytes of %s fail', async (_, make) => {
    for (const [bytes, formula, message] of [
      [STREAM, (r) => ({ x: r.v.div(0) }), /by zero/i],
      [STREAM, (r) => ({ x: r.misspelt }), /misspelt/],
      [Buffer.from('day,units'), (r) => ({ x: r.v }), /not Arrow IPC/],
    ]) {
      const [source, closed] = make(bytes);
      await expect(fromIPC(source).select(formula)).rejects.toThrow(message);
      await closed;
    }
  });

  test('when it is a path, however the call ends', async () => {
    const [whole, cut] = [STREAM, STREAM.subarray(0, -9)].map(saved);
    const isOurs = (fd) => {
      const link = `/proc/self/fd/${fd}`;
      return fs.existsSync(link) && fs.readlinkSync(link).startsWith(folder);
    };
    await totals(whole);
    await failureOf(() => totals(cut));
    await failureOf(() => fromIPC(whole).select((r) => ({ x: r.v.div(0) })));
    expect(fs.readdirSync('/proc/self/fd').filter(isOurs)).toEqual([]);
  });
});
