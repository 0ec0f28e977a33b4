'use strict';

// What the compiler says of a mistake. test/api/fixtures/formulas.mts has the types that are inferred.

const path = require('node:path');
const ts = require('typescript');

const AS_TEXT = /a fraction beside a decimal or an integer is written as text/;
const FRACTION = /fractional number/;
const NULLS = /strings with nulls must be given as \{ values, validity \}/;
const selecting = (expression) => `table.select((r) => ({ x: ${expression} }))`;

const MISTAKES = [
  ['table.select((r) => ({ x: r.pirce }))', /'pirce' does not exist.*Did you mean 'price'/],
  ["table.groupBy('custmer')", /"custmer".* not assignable to .*"customer" \| /],
  ['table.select((r) => ({ x: r.units.add(r.wide) }))', /'"i64"' is not assignable to .*"i32"/],
  ['table.select((r) => ({ x: r.price.mul(r.weight) }))', /<"f64".*DecimalOperand/],
  ['table.select((r) => ({ x: lookup(rates, r.price) }))', /"decimal".* to type 'IntegerType/],
  ['table.select((r) => ({ x: r.units.gcd(r.price) }))', /'"decimal"' is not assignable.*"i32"/],
  ['table.select((r) => ({ x: r.price.div(3) }))', /a decimal needs \{ scale, rounding \}/],
  ['table.aggregate((r) => ({ x: r.price.mean() }))', /a decimal needs \{ scale, rounding \}/],
  ['table.filter((r) => r.units)', /'"i32"' is not assignable to .*"bool"/],
  [selecting('when(true, r.units, 0)'), /'boolean' is not assignable to .*'Condition'/],
  ...[
    ...['add', 'sub', 'mul', 'mod', 'eq', 'lt', 'least', 'coalesce'].flatMap((method) => [
      `r.price.${method}(0.19)`,
      `r.units.${method}(-1.5)`,
    ]),
    'r.price.mul(1e-7, even)',
    'r.price.div(0.5, even)',
    'r.units.div(0.5)',
    "r.price.roundTo(0.05, 'floor')",
    'r.price.mulDiv(1, 0.5, even)',
    'r.units.mulDiv(0.5, 1)',
    'r.units.gcd(0.5)',
    'r.units.saturating.add(0.5)',
    'r.weight.ldexp(0.5)',
    'r.price.between(0, 0.5)',
    'r.price.checkBounds(0.5, null)',
    'when(r.units.gt(0), r.price, 0.5)',
    "lit('1.5').mul(0.5)",
    'lit(0.5, decimal(3, 1))',
    "lit(0.5, 'i32')",
    'lookup(rates, 0.5)',
  ].map((expression) => [selecting(expression), AS_TEXT]),
  ...[
    'r.price.mul(lit(0.19))',
    'r.units.gt(lit(0.5))',
    'r.price.mul(when(r.units.gt(0), 0.19, 1))',
    'lit(0.19).mul(2, even)',
  ].map((expression) => [selecting(expression), FRACTION]),
  [selecting('r.price.isIn([1, 0.5])'), /'0.5' is not assignable to type 'string \| 1'/],
  [selecting('lit(0.19).mul(r.price)'), /"decimal".* is not assignable to .*fractional number/],
  [
    selecting('when(r.units.gt(0), 0.5, r.price)'),
    /"decimal".* is not assignable to .*fractional number/,
  ],
  ...[
    'safe.mul(rates, 0.19)',
    'safe.mul(units, 0.19, even)',
    'safe.sub(0.5, rates)',
    'safe.div(rates, 0.5, even)',
    'safe.checked.add(rates, 0.5)',
    'safe.gt(rates, 0.5)',
    'safe.checkBounds(rates, [0, 0.5])',
  ].map((code) => [code, AS_TEXT]),
  ['safe.mulDiv(rates, 0.5, 1, even)', /No overload matches/],
  ["from({ name: ['a', null] }).groupBy('name')", NULLS],
  ["from({ name: ['a', null] }).filter((r) => r.name.eq('a'))", NULLS],
  ["from({ name: ['a', null] }).select((r) => ({ name: r.name }))", NULLS],
  ...[
    ["plans, { on: 'custmer' }", /this table has no column 'custmer'/],
    ["plans, { on: ['customer', 'units'] }", /the other table has no column 'units'/],
    ["plans, { on: { customer: 'custmer' } }", /the other table has no column 'custmer'/],
    ["plans, { on: 'customer', asOf: { unit: 'above' } }", /this table has no column 'unit'/],
    ["plans, { on: { customer: 'plan' } }", /'customer' \(u32\) cannot be .* 'plan' \(string\)/],
    ["plans, { asOf: { weight: 'above' } }", /'weight' \(f64\) cannot be .* 'above' \(decimal\)/],
    ["{ weight }, { on: 'weight' }", /'weight' is a float/],
    ["{ customer, units }, { on: 'customer' }", /both tables have a column 'units'/],
    ['plans, {}', /it needs on or asOf/],
    ["plans, { on: 'customer', missing: 'zero' }", /"zero"' is not assignable/],
  ].map(([operands, words]) => [`table.join(${operands})`, words]),
  ["plans.join({ plan: ['a'] }, { asOf: 'plan' })", /'plan' is a string/],
  ["table.distinct('custmer')", /"custmer".* not assignable to .*"customer" \| /],
  ["table.orderBy('custmer')", /"custmer".* not assignable to .*"customer" \| /],
  ["table.orderBy(safe.desc('custmer'))", /"custmer".* not assignable to .*"customer" \| /],
  ['table.derive((r) => ({ net: r.price })).filter((r) => r.nett.gt(0))', /Did you mean 'net'/],
  [selecting('r.price.sum().over(r.weight)'), /'"f64"' is not assignable/],
  [selecting('r.price.allocate(r.units, { unit: 0.01 })'), AS_TEXT],
  [selecting('r.price.allocate(r.units, { by: r.customer })'), /'unit' is missing/],
];

const PREAMBLE = [
  "import * as safe from 'safe-sycl';",
  "import { decimal, from, lit, lookup, when, type DecimalArray } from 'safe-sycl';",
  "const even = { scale: 2, rounding: 'half_to_even' } as const;",
  'declare const rates: DecimalArray, customer: Uint32Array, units: Int32Array;',
  'declare const wide: BigInt64Array, weight: Float64Array;',
  'const table = from({ customer, units, wide, weight, price: rates });',
  "const plans = from({ customer, plan: ['free'], above: rates });",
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
