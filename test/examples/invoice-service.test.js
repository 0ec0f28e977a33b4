'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

const MAX = 2n ** 63n - 1n;
let service;
let origin;

beforeAll(async () => {
  service = spawn(process.execPath, [path.join(__dirname, '../../examples/invoice-service.js')], {
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [first] = await Promise.race([once(service.stdout, 'data'), once(service, 'exit')]);
  expect(String(first)).toMatch(/^Listening on http:\/\/127\.0\.0\.1:\d+/);
  [origin] = /http\S+/.exec(first);
});

afterAll(() => service.kill());

async function post(body, route = '/total') {
  const response = await fetch(origin + route, { method: 'POST', body });
  return { status: response.status, ...JSON.parse(await response.text()) };
}

const line = (quantity, unitCents) => ({ quantity, unitCents: String(unitCents) });
const total = (...lines) => post(JSON.stringify({ lines }));

test('totals lines exactly, beyond 2^53 and with a credit', async () => {
  const lines = [{ quantity: 3, unitCents: 1999 }, line(7, 2n ** 53n + 1n), line(-2, 450)];
  const amounts = lines.map(({ quantity, unitCents }) => BigInt(quantity) * BigInt(unitCents));
  expect(await total(...lines)).toEqual({
    status: 200,
    lineCents: amounts.map(String),
    totalCents: String(amounts.reduce((a, b) => a + b)),
  });
});

test('an invoice with no lines is zero', async () => {
  expect(await total()).toEqual({ status: 200, lineCents: [], totalCents: '0' });
});

test.each([
  ["the line's amount", 'ERR_OVERFLOW', 1, [line(1, 5), line(2, MAX), line(3, MAX)]],
  ["the line's amount", 'ERR_UNDERFLOW', 0, [line(-2, MAX)]],
  ['the running total', 'ERR_OVERFLOW', 2, [line(1, MAX - 1n), line(1, 1), line(1, 1)]],
])('422 for %s, %s at row %i', async (what, code, row, lines) => {
  const error = `${what} does not fit 64 bits`;
  expect(await total(...lines)).toEqual({ status: 422, error, code, row });
});

test('concurrent requests each get their own verdict', async () => {
  const ids = Array.from({ length: 24 }, (_, id) => id);
  const answers = await Promise.all(
    ids.map((id) => total(...Array(id).fill(line(1, 10)), line(2, id % 2 ? MAX : 1))),
  );
  expect(answers).toMatchObject(
    ids.map((id) => (id % 2 ? { status: 422, row: id } : { totalCents: String(10 * id + 2) })),
  );
});

test.each([1.5, 2 ** 53, String(MAX + 1n), '', '0x10', '1e3', true, null, undefined, {}])(
  '400 with the row for a price of %p',
  async (unitCents) => {
    const answer = await total(line(1, 1), { quantity: 1, unitCents });
    expect(answer).toEqual({ status: 400, error: expect.stringContaining('unitCents'), row: 1 });
  },
);

test.each(['', '{', 'null', '{"lines": 3}', '{"lines": [null]}'])('400 for %p', async (body) => {
  expect(await post(body)).toMatchObject({ status: 400 });
});

test('413 for a body over the limit, and only then', async () => {
  const padded = (size) => '{"lines": []}'.padEnd(size);
  expect(await post(padded(2 ** 20 + 1))).toMatchObject({ status: 413 });
  expect(await post(padded(2 ** 20))).toMatchObject({ status: 200 });
});

test('404 for another route', async () => {
  expect(await post('{}', '/other')).toMatchObject({ status: 404 });
});
