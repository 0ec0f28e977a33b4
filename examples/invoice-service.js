'use strict';

// An HTTP service that prices invoice lines in exact decimals. Send amounts as strings, because a JSON
// number is a binary float.
//
//     PORT=8080 node examples/invoice-service.js
//     curl 127.0.0.1:8080/total -d '{"lines": [{"quantity": "3", "price": "19.99", "discount": "0.1"}]}'
//
// A line's `discount` is a share from 0 to 1, and its `tax` is "standard", "reduced" or "exempt".
//
// 200  { lines: [{ net, tax }], net, tax, due }
// 422  { error, code, row } for the first line with a discount out of range, an unknown tax or too large an amount
// 400  { error } for bad input, with `row` and `column` if one value is to blame
// 413  { error } for a body over the limit

const http = require('node:http');
const { column, decimal, DomainError, from, fromRows, lit, toRows } = require('safe-sycl');

const MAX_BODY_BYTES = 1024 * 1024;
const MONEY = decimal(15, 2);
const TO_CENTS = { scale: 2, rounding: 'half_to_even' };
const TAXES = {
  tax: ['standard', 'reduced', 'exempt'],
  rate: column(['0.19', '0.07', '0'], decimal(3, 2)),
};
const LINE = { quantity: decimal(9, 3), price: MONEY, discount: decimal(5, 4), tax: 'string' };

class Refusal extends Error {
  constructor(status, message, details) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

function readBody(request) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    let size = 0;
    // The rest of a long body is read and dropped: closing early could cost the client the answer.
    request.on('data', (chunk) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else reject(new Refusal(413, `the body is over ${MAX_BODY_BYTES} bytes`));
    });
    request.on('end', () => resolve(Buffer.concat(chunks).toString()));
    request.on('error', () => reject(new Refusal(400, 'the body was cut short')));
  });
}

function parseLines(text) {
  let body;
  try {
    body = JSON.parse(text);
  } catch {
    throw new Refusal(400, 'the body is not JSON');
  }
  if (!Array.isArray(body?.lines)) throw new Refusal(400, 'lines must be an array');
  return body.lines;
}

function priceLine(r) {
  const discount = r.discount.ensure(r.discount.between(0, 1), 'discount must be from 0 to 1');
  const net = r.price.mul(r.quantity).mul(lit(1).sub(discount), TO_CENTS).cast(MONEY);
  const rate = r.rate.required(`tax must be one of ${TAXES.tax.join(', ')}`);
  return { net, tax: net.mul(rate, TO_CENTS) };
}

// An error's own message can name a file of this server, so the client gets its `expression`.
function refuseLine(error) {
  if (!(error instanceof DomainError)) throw error;
  const { column, expression, code, index: row } = error;
  throw column
    ? new Refusal(400, expression, { column, row })
    : new Refusal(422, expression, { code, row });
}

async function totalInvoice(lines) {
  const filled = lines.map((line) => ({ discount: '0', tax: 'standard', ...line }));
  const priced = await fromRows(filled, LINE)
    .join(TAXES, { on: 'tax', missing: 'null' })
    .select(priceLine)
    .catch(refuseLine);
  const totals = await from(priced).aggregate((r) => {
    const [net, tax] = [r.net.sum().coalesce(0), r.tax.sum().coalesce(0)];
    return { net, tax, due: net.add(tax) };
  });
  return { lines: toRows(priced), ...totals };
}

async function answer(request) {
  try {
    if (request.method !== 'POST' || request.url !== '/total') {
      throw new Refusal(404, 'the only route is POST /total');
    }
    return [200, await totalInvoice(parseLines(await readBody(request)))];
  } catch (error) {
    if (error instanceof Refusal) return [error.status, { error: error.message, ...error.details }];
    console.error(error);
    return [500, { error: 'internal error' }];
  }
}

const server = http.createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(`${JSON.stringify(body)}\n`);
});

server.listen(Number(process.env.PORT ?? 8080), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
