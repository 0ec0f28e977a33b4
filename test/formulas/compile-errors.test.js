'use strict';

// What the compiler says of a mistake. test/api/fixtures/formulas.mts has the types that are inferred.

const path = require('node:path');
const ts = require('typescript');

const MISTAKES = [
  ['table.select((r) => ({ x: r.pirce }))', /'pirce' does not exist.*Did you mean 'price'/],
  ["table.groupBy('custmer')", /"custmer".* not assignable to .*"customer" \| /],
  ['table.select((r) => ({ x: r.units.add(r.wide) }))', /'"i64"' is not assignable to .*"i32"/],
  ['table.select((r) => ({ x: r.price.mul(r.weight) }))', /<"f64".*'DecimalOperand'/],
  ['table.select((r) => ({ x: lookup(rates, r.price) }))', /"decimal".* to type 'IntegerType/],
  ['table.select((r) => ({ x: r.units.gcd(r.price) }))', /'"decimal"' is not assignable.*"i32"/],
  ['table.select((r) => ({ x: r.price.div(3) }))', /a decimal needs \{ scale, rounding \}/],
  ['table.aggregate((r) => ({ x: r.price.mean() }))', /a decimal needs \{ scale, rounding \}/],
  ['table.filter((r) => r.units)', /'"i32"' is not assignable to .*"bool"/],
];

const PREAMBLE = [
  "import { from, lookup, type DecimalArray } from 'safe-sycl';",
  'declare const rates: DecimalArray, customer: Uint32Array, units: Int32Array;',
  'declare const wide: BigInt64Array, weight: Float64Array;',
  'const table = from({ customer, units, wide, weight, price: rates });',
];

let messages;
beforeAll(() => {
  const file = path.join(__dirname, 'mistakes.mts');
  const text = [...PREAMBLE, ...MISTAKES.map(([code]) => `${code};`)].join('\n');
  const options = { strict: true, module: ts.ModuleKind.Node16, lib: ['lib.esnext.d.ts'] };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === file ? text : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file);
  messages = program.getSemanticDiagnostics(source).map(({ start, messageText }) => ({
    mistake: source.getLineAndCharacterOfPosition(start).line - PREAMBLE.length,
    text: ts.flattenDiagnosticMessageText(messageText, ' '),
  }));
});

test.each(MISTAKES.map(([code, words], i) => [code, words, i]))('%s', (_, words, i) => {
  const own = messages.filter(({ mistake }) => mistake === i);
  expect(own.map(({ text }) => text)).toEqual([expect.stringMatching(words)]);
});
