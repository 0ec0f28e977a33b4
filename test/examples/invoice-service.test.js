'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

const MAX = '9999999999999.99';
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

afterAll(() => service.kill() && once(service, 'exit'));

async function post(body, route = '/total') {
  const response = await fetch(origin + route, { method: 'POST', body });
  return { status: response.status, ...JSON.parse(await response.text()) };
}

const line = (quantity, price, more) => ({ quantity: String(quantity), price, ...more });
const total = (...lines) => post(JSON.stringify({ lines }));

test('prices each line, halves to even, and totals them', async () => {
  const answer = await total(
    line(3, '19.99', { discount: '0.1' }),
    line(0.5, ' 0.25 ', { tax: 'exempt' }),
    line(1, '(1.50)', { tax: 'reduced' }),
  );
  expect(answer).toEqual({
    status: 200,
    lines: [
      { net: '53.97', tax: '10.25' },
      { net: '0.12', tax: '0.00' },
      { net: '-1.50', tax: '-0.10' },
    ],
    net: '52.59',
    tax: '10.15',
    due: '62.74',
  });
});

test('a total is exact beyond 2^53 cents', async () => {
  const answer = await total(...Array(11).fill(line(1, MAX, { tax: 'exempt' })));
  expect(answer.due).toBe('109999999999999.89');
});

test('an invoice with no lines is zero', async () => {
  expect(await total()).toEqual({ status: 200, lines: [], net: '0.00', tax: '0.00', due: '0.00' });
});

test.each([
  [/^Overflow/, 1, [line(1, '5'), line(2, MAX), line(1, '5', { discount: '2' })]],
  [/^Underflow/, 0, [line(-2, MAX)]],
  [
    /discount must be from 0 to 1/,
    1,
    [line(1, '5'), line(1, '5', { discount: '2' }), line(2, MAX)],
  ],
])('422 with %p for the first bad line, row %i', async (words, row, lines) => {
  const error = expect.stringMatching(words);
  expect(await total(...lines)).toEqual({ status: 422, error, code: 'ERR_DOMAIN', row });
});

test('concurrent requests each get their own verdict', async () => {
  const ids = Array.from({ length: 24 }, (_, id) => id);
  const answers = await Promise.all(
    ids.map((id) => total(...Array(id).fill(line(1, '10')), line(2, id % 2 ? MAX : '1'))),
  );
  expect(answers).toMatchObject(
    ids.map((id) => (id % 2 ? { status: 422, row: id } : { net: `${10 * id + 2}.00` })),
  );
});

test.each([0.1 + 0.2, '1.005', '1,50', '1e13', '', '0x10', true, null, undefined, {}])(
  '400 with the row, and no path of the server, for a price of %p',
  async (price) => {
    const answer = await total(line(1, '1'), line(1, price));
    expect(answer).toEqual({
      status: 400,
      error: expect.stringContaining('price'),
      column: 'price',
      row: 1,
    });
    expect(answer.error).not.toContain('invoice-service');
  },
);

test('422 for an unknown tax', async () => {
  expect(await total(line(1, '1', { tax: 'toString' }))).toMatchObject({ status: 422, row: 0 });
});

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
