'use strict';

// An HTTP service that totals invoice lines in signed 64-bit cents.
//
//     PORT=8080 node examples/invoice-service.js
//     curl 127.0.0.1:8080/total -d '{"lines": [{"quantity": 3, "unitCents": 1999}]}'
//
// 200  { lineCents, totalCents }, as strings, because a JSON number is exact only up to 2^53
// 422  { error, code, row } if a line's amount, or else the running total, does not fit
// 400  { error } for bad input, with `row` if one line is to blame
// 413  { error } for a body over the limit

const http = require('node:http');
const { cumsum, mul, OverflowError, UnderflowError } = require('safe-sycl');

const MAX_BODY_BYTES = 1024 * 1024;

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

// A BigInt64Array wraps what it is given, so the range is checked before anything is stored.
function readColumn(lines, field) {
  return BigInt64Array.from(lines, (line, row) => {
    const value = line?.[field];
    const isWhole =
      typeof value === 'string' ? /^-?\d{1,19}$/.test(value) : Number.isSafeInteger(value);
    if (isWhole && BigInt.asIntN(64, BigInt(value)) === BigInt(value)) return BigInt(value);
    throw new Refusal(400, `${field} must be a 64-bit integer, as a string beyond 2^53`, { row });
  });
}

/** The error's own message names a file of this server, so the client gets another. */
function refuseOverflow(what) {
  return (error) => {
    if (!(error instanceof OverflowError || error instanceof UnderflowError)) throw error;
    throw new Refusal(422, `${what} does not fit 64 bits`, { code: error.code, row: error.index });
  };
}

async function totalInvoice(lines) {
  const [quantity, unitCents] = [readColumn(lines, 'quantity'), readColumn(lines, 'unitCents')];
  const lineCents = await mul(quantity, unitCents).catch(refuseOverflow("the line's amount"));
  // Unlike sum, cumsum can name the row at which the total stops fitting.
  const running = await cumsum(lineCents).catch(refuseOverflow('the running total'));
  return { lineCents: Array.from(lineCents, String), totalCents: String(running.at(-1) ?? 0) };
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

// One invoice first, so that a missing device stops the start and no client waits for a compiler.
totalInvoice([{ quantity: 1, unitCents: 1 }]).then(() => {
  server.listen(Number(process.env.PORT ?? 8080), '127.0.0.1', () => {
    console.log(`Listening on http://127.0.0.1:${server.address().port}`);
  });
});
