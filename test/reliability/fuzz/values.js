'use strict';

// Usage: node values.js SEED STEPS
// Gives the native reader of values damaged texts, bytes that are no UTF-8, any bits as a number, and
// now and then a damaged description. Each text fills an array of its own, so that a sanitizer sees a
// read past its end. Prints how often each verdict came.

const assert = require('node:assert');
const { isUtf8 } = require('node:buffer');
const { decimal } = require('../../../dist/core/decimal-type');
const { ELEMENT_TYPES } = require('../../../dist/core/element-types');
const { ROUNDINGS } = require('../../../dist/core/operations');
const { DATE, duration, timestamp } = require('../../../dist/core/time-type');
const { Task } = require('../../../dist/runtime/task');
const { valueReader } = require('../../../dist/runtime/values/reader');
const { Form, Verdict } = require('../../../dist/text/codes');
const { toReadSettings } = require('../../../dist/text/reading');
const { generator } = require('./random');

const [seed, steps] = process.argv.slice(2).map(Number);
const { below, pick, oneIn } = generator(seed);

const NUMBERS =
  `0 -12.50 1234567890123456789 1,234.5 1.234,5- (€7) 1\u202f234,5 ١٬٢٣٤٫٥ 1\u200f2 1e-400 9e999
  1e1001 340282366920938463463374607431768211455.5 16777217 n/a true`.split(/[ \n]+/);
const INSTANTS = [
  ...['2026-03-08T02:30:00', '2026-11-01 01:30:00.1234567895', '0044-03-15 1:02 pm+05:53:28 BC'],
  ...[
    '-999999999999-02-29',
    '+999999999999-12-31 23:59',
    '31. März 2026',
    'Dec 31, 2026 12:00 UTC',
  ],
];
const DURATIONS = ['-P1W2DT-3H4M5.6S', `P${'9'.repeat(20)}W`, '-1 days +02:03:04.5', '1 mon', '5'];
const DOUBLES = [0.1 + 0.2, 2 ** 53, 90071992547409.94, 1e300, 5e-324, -0, NaN, Infinity, 1, 864e5];

const FAMILIES = [
  [[...ELEMENT_TYPES, decimal(38, 38), decimal(18, 2), 'bool', 'string'], NUMBERS],
  [['f32', decimal(18, 2), decimal(38, 0)], NUMBERS],
  [[DATE, timestamp('ns'), timestamp('s', 'America/New_York')], INSTANTS],
  [[duration('s'), duration('ns')], DURATIONS],
];

const SETTINGS = [undefined, 'en-US', 'de-AT', 'fr-FR', 'ar-EG'].flatMap((locale) =>
  [undefined, pick(ROUNDINGS)].map((rounding) =>
    toReadSettings('fuzz', { locale, rounding, currency: 'EUR', nulls: ['n/a'] }),
  ),
);

function damagedText(samples) {
  const bytes = [...Buffer.from(pick(samples))];
  while (oneIn(2)) {
    const at = below(bytes.length + 1);
    const other = [...Buffer.from(pick(pick([samples, NUMBERS])))];
    const run = () => Array(pick([7, 40, 990, 3001])).fill(pick([0x30, 0x39, 0x20]));
    const added = pick([() => [], () => [below(256)], () => [pick(other)], () => other, run])();
    bytes.splice(at, pick([0, 0, 1, Infinity]), ...added);
  }
  return bytes;
}

/** A small typed array would share a block of the heap with others. */
function alone(bytes) {
  const array = new Uint8Array(new ArrayBuffer(bytes.length));
  array.set(bytes);
  return array;
}

function damagedDescription(description) {
  const copy = description.slice(0, oneIn(4) ? below(description.length) : undefined);
  const at = pick([below(7), below(copy.length + 1), copy.length - 1 - below(6)]);
  copy[at] = pick([-1, 0, 1, 2, 3, 4, 8, 16, 38, 2 ** 53, -(2 ** 53), NaN]);
  return copy;
}

function step() {
  const [types, samples] = pick(FAMILIES);
  const reader = valueReader('fuzz', pick(types), pick(SETTINGS));
  const isSound = !oneIn(8);
  const bytes = alone(damagedText(samples));
  const form = oneIn(3) ? pick([below(12), Form.number, Form.printed_bigint]) : Form.text;
  const word = Float64Array.of(pick(DOUBLES));
  if (oneIn(3)) new Uint32Array(word.buffer).set([below(2 ** 32), below(2 ** 32)]);
  const [verdict, out] = [new Uint8Array(1), new Uint8Array(new ArrayBuffer(16))];
  const task = new Task('readValues')
    .read(isSound ? reader.description : damagedDescription(reader.description))
    .texts({ bytes, bounds: Uint32Array.of(0, bytes.length), step: 1, count: 1 })
    .read(Uint8Array.of(form))
    .read(word)
    .write(verdict)
    .write(out)
    .number(0);
  try {
    task.runNow('fuzz');
  } catch (error) {
    if (isSound || !/description/.test(error.message)) throw error;
    return 'refused description';
  }
  if (verdict[0] !== Verdict.value) assert(out.every((byte) => byte === 0));
  if (isSound && form === Form.text) {
    if (isUtf8(bytes)) assert.notEqual(verdict[0], Verdict.not_utf8);
    else assert(verdict[0] === Verdict.not_utf8 || verdict[0] === Verdict.too_long);
    assert.equal(typeof reader.why(verdict[0], Buffer.from(bytes).toString()), 'string');
  }
  return Object.keys(Verdict)[verdict[0]];
}

const outcomes = {};
for (let i = 0; i < steps; i++) {
  const outcome = step();
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}
console.log(JSON.stringify(outcomes));
