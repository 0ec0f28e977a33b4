'use strict';

// What a total makes of the values of one group, nulls left out.

const { align, nearestQuotient, split } = require('../../conformance/model/exact');
const { Failure } = require('../../conformance/model/types');
const { judge, settle } = require('./decimals');
const { RULES, TOTALS, blame } = require('./expressions');
const { scaleOf, tenTo } = require('./types');

const sumOf = (values) => values.reduce((a, b) => a + b, 0n);

function floatTotal(type, values, divisor) {
  const times = new Map();
  for (const x of values) times.set(x, (times.get(x) ?? 0n) + 1n);
  const multiples = align(...[...times].map(([x, n]) => [split(x)[0] * n, split(x)[1]]));
  const exponent = multiples.pop();
  const total = nearestQuotient(type, sumOf(multiples), divisor, exponent);
  return Number.isFinite(total) ? total : new Failure(total < 0 ? 'underflow' : 'overflow');
}

function totalOf({ op, args, type, rounding }, values) {
  const count = BigInt(values.length);
  if (op === 'count') return count;
  if (op === 'countDistinct') return BigInt(new Set(values).size);
  if (count === 0n) return null;
  if (op === 'first' || op === 'last') return values.at(op === 'first' ? 0 : -1);
  if (op === 'min') return values.reduce((a, b) => (b < a ? b : a));
  if (op === 'max') return values.reduce((a, b) => (b > a ? b : a));
  if (args[0].type.float) return floatTotal(type, values, op === 'mean' ? count : 1n);
  if (op === 'sum') return judge(type, sumOf(values));
  const mean = [sumOf(values), count * tenTo(scaleOf(args[0].type))];
  return type.float ? nearestQuotient(type, ...mean) : settle(type, mean, rounding);
}

/** Gives the values of expressions of totals. Each of the `members` lists what one row gave to the `totals`. */
function fromTotals(totals, members) {
  const known = new Map();
  function compute(node) {
    if (!TOTALS.includes(node.op)) return RULES[node.op](node, get);
    const at = totals.indexOf(node);
    const values = members.map((member) => member[at]).filter((value) => value !== null);
    return blame(node, totalOf(node, values));
  }
  function get(node) {
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node);
  }
  return get;
}

/** A float that a total cannot take fails its own row. */
function refusal({ op }, x) {
  if (typeof x !== 'number' || !['sum', 'mean', 'min', 'max'].includes(op)) return undefined;
  if (Number.isNaN(x)) return new Failure('domain');
  if (Number.isFinite(x) || op === 'min' || op === 'max') return undefined;
  return new Failure(x < 0 ? 'underflow' : 'overflow');
}

module.exports = { fromTotals, refusal, sumOf, totalOf };
