'use strict';

const fs = require('node:fs');
const path = require('node:path');
const safe = require('safe-sycl');
const { failureOf } = require('../failure');
const { ROOT, runNodeSync } = require('../node');

const { add, sub, DeviceError, LogicError, Queue } = safe;
const queue = new Queue('cpu');
afterAll(() => queue.dispose());

const SOURCE = fs.readFileSync(__filename, 'utf8').split('\n');
const u16 = (...values) => Uint16Array.from(values);

test('an error carries the facts as fields, and says them in its message', async () => {
  const error = await failureOf(() => sub(u16(9, 48, 0), u16(1, 850, 1), { queue }));
  const expression = 'Underflow detected in u16 subtraction';
  expect(error).toBeInstanceOf(safe.UnderflowError);
  expect(error).toMatchObject({
    name: 'UnderflowError',
    kind: 'underflow',
    code: 'ERR_UNDERFLOW',
    index: 1,
    workItem: 1,
    file: __filename,
    expression,
    operands: [48, 850],
    message: `Device error on thread 1 at ${__filename}:${error.line}: ${expression} (48 - 850)`,
  });
  expect(error.stack.split('\n')[1]).toContain(`${__filename}:${error.line}:`);
});

test.each([
  ['safe.add(', '65535 + 1', () => safe.add(u16(65535), 1, { queue })],
  ['safe.wrapping.div(', '7 / 0', () => safe.wrapping.div(u16(7), 0, { queue })],
  ['safe.mulDiv(', '7, 2, 0', () => safe.mulDiv(u16(7), 2, 0, { queue })],
  ['safe.cast(', '300', () => safe.cast(u16(300), 'u8', { queue })],
  ['safe.checkBounds(', '7, with bounds 8 to 9', () => safe.checkBounds(u16(7), [8, 9], { queue })],
  ['safe.cumsum(', '65535 + 2', () => safe.cumsum(u16(65535, 2), { queue })],
  ['safe.sum(', 'the total is 300', () => safe.sum(u16(300), { queue, type: 'u8' })],
  ['safe.max(', 'NaN', () => safe.max(Float32Array.of(NaN), { queue })],
  ['safe.div(', '1 / -0', () => safe.div(Float32Array.of(1), -0, { queue })],
])("%s…) names its caller's line, and ends with (%s)", async (call, note, run) => {
  const error = await failureOf(run);
  expect(error.file).toBe(__filename);
  expect(SOURCE[error.line - 1]).toContain(`=> ${call}`);
  expect(error.message).toContain(`${error.expression} (${note})`);
});

test.each([
  ['(5 - 60, with bounds 10 to 100: left is outside them)', 'sub', 5, 60],
  ['(50 - 5, with bounds 10 to 100: right is outside them)', 'sub', 50, 5],
  ['(50 + 60, with bounds 10 to 100: the result is outside them)', 'add', 50, 60],
  ['(50, 60, with bounds 10 to 100: the result is outside them)', 'lcm', 50, 60],
  ['(50 - 60, with bounds 10 to 100)', 'sub', 50, 60],
])('a call with bounds ends with %s', async (note, name, a, b) => {
  await expect(safe[name](u16(a), b, { queue, bounds: [10, 100] })).rejects.toThrow(note);
});

test('the place in an ES module is a path, not a URL', () => {
  const { stdout } = runNodeSync([path.join(__dirname, 'fixtures/overflow.mjs')]);
  expect(stdout).toBe(`${path.join(ROOT, 'test/api/fixtures/overflow.mjs')}:3\n`);
});

test('an error with bigint operands survives JSON.stringify', async () => {
  const error = await failureOf(() => sub(BigUint64Array.of(0n), 1n, { queue }));
  expect(error.operands).toEqual([0n, 1n]);
  expect(JSON.parse(JSON.stringify(error))).toMatchObject({ code: 'ERR_UNDERFLOW', index: 0 });
});

test.each([
  ['OverflowError', 'overflow'],
  ['UnderflowError', 'underflow'],
  ['DomainError', 'domain'],
  ['InvalidArgumentError', 'invalid_argument'],
  ['RuntimeError', 'unknown'],
])('%s is a DeviceError of kind %s', (name, kind) => {
  const error = new safe[name]('text');
  expect(error).toBeInstanceOf(DeviceError);
  expect(error).toMatchObject({ name, kind, code: `ERR_${kind.toUpperCase()}`, message: 'text' });
});

test('a LogicError is an Error but no DeviceError', () => {
  expect(new LogicError('text')).toBeInstanceOf(Error);
  expect(new LogicError('text')).not.toBeInstanceOf(DeviceError);
});

test('a failure leaves host and device operands as they were', async () => {
  const original = Uint16Array.from({ length: 5000 }, (_, i) => i * 13);
  const [host, device] = [original.slice(), await queue.upload(original)];
  for (const a of [host, device]) {
    await expect(add(a, a, { queue })).rejects.toMatchObject({ index: 2521 });
    await expect(safe.cumsum(a, { queue })).rejects.toMatchObject({ index: 100 });
    await expect(safe.checkBounds(a, [0, 13], { queue })).rejects.toMatchObject({ index: 2 });
  }
  expect(host).toEqual(original);
  expect(await device.download()).toEqual(original);
});

test('calls in flight together each get their own verdict', async () => {
  const calls = Array.from({ length: 60 }, (_, i) => {
    const a = new Uint16Array(64).fill(i % 2 ? 65535 : 0, i);
    return add(a, 1, { queue }).then(
      () => 'passed',
      (error) => error.index,
    );
  });
  expect(await Promise.all(calls)).toEqual(calls.map((_, i) => (i % 2 ? i : 'passed')));
});
