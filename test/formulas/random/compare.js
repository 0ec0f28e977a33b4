'use strict';

// Holds the package's results and errors to the model's.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const { ARRAYS } = require('../../conformance/arrays');
const { resultOf } = require('../model/columns');
const { BOOL, STRING, fits, isDecimal, shown } = require('../model/types');
const { publicTypeOf } = require('./columns');
const { text } = require('./source');

const FILE = '/formulas/random.js';
const CLASSES = {
  overflow: safe.OverflowError,
  underflow: safe.UnderflowError,
  domain: safe.DomainError,
  invalid_argument: safe.InvalidArgumentError,
};

/** Which of two zeros is the smaller is left open, so their signs are not compared. */
const same = (a, b) => a === b || Object.is(a, b);

function elementsOf(values, type, name) {
  if (type === STRING) return values;
  if (type.time) {
    assert.equal(values.type, publicTypeOf(type));
    return Array.from(values.unscaled, BigInt);
  }
  if (!isDecimal(type)) {
    const Kind = type === BOOL ? safe.BoolArray : ARRAYS[type.name];
    assert.ok(values instanceof Kind, `${name} is a ${values.constructor.name}, not ${type.name}`);
    return type.float ? values : Array.from(values, BigInt);
  }
  const { precision, scale } = values.type;
  assert.deepEqual([name, precision, scale], [name, type.precision ?? precision, type.scale]);
  assert.ok(
    values.unscaled instanceof ARRAYS[precision > 18 ? 'i128' : 'i64'],
    `${name}'s storage`,
  );
  const elements = [...values.unscaled];
  const tooLong = [...new Set(elements)].find((x) => !fits({ ...type, precision }, x));
  assert.equal(tooLong, undefined, `${name} has ${precision} digits, yet holds ${tooLong}`);
  return elements;
}

function compareColumn(column, type, wanted, name) {
  const { validity } = column;
  const elements = elementsOf(validity ? column.values : column, type, name);
  assert.equal(
    elements.length,
    wanted.length,
    `${name} has ${elements.length} rows, not ${wanted.length}`,
  );
  const at = (i) => (validity && !((validity[i >> 3] >> (i & 7)) & 1) ? null : elements[i]);
  const i = wanted.findIndex((value, row) => !same(at(row), value));
  if (i < 0) return;
  assert.fail(`${name}[${i}] is ${text(shown(type, at(i)))}, not ${text(shown(type, wanted[i]))}`);
}

function compareResult(result, formula, results) {
  const [{ keys }, parts] = [formula, resultOf(formula)];
  const names = parts.map(({ name }) => name);
  assert.deepEqual(Object.keys(result), names);
  for (const [i, { name, node }] of parts.entries()) {
    const [{ type }, wanted] = [node, results.map((values) => values[i])];
    if (keys.length > 0 || !node.totalled) compareColumn(result[name], type, wanted, name);
    else {
      const scalar = shown(type, wanted[0]);
      assert.ok(
        same(result[name], scalar),
        `${name} is ${text(result[name])}, not ${text(scalar)}`,
      );
    }
  }
}

/** Arrow shows a single time as its count. */
const shownByArrow = (type, value) => shown(type.time ? { bits: type.bits } : type, value);

/** An integer beside a decimal may be shown as either, so decimals are compared by what they are worth. */
const worth = (value) => String(value).replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');

function compareOperands(error, { node, operands }, show) {
  const typeAt = (i) => (node.op === 'cumsum' ? node.type : node.args[i].type);
  const wanted = operands.map((value, i) => show(typeAt(i), value));
  if (node.op === 'apply') assert.deepEqual([...error.operands], wanted);
  else assert.deepEqual([...error.operands].slice(0, wanted.length).map(worth), wanted.map(worth));
}

/** `lineNumbers` are those of the rows of a CSV file. */
function compareError(error, failure, { formula, lineOf, lineNumbers, isArrow }) {
  const show = isArrow ? shownByArrow : shown;
  const { kind, index, node, output, expression, operands, key, badColumn } = failure;
  const wanted = {
    kind,
    code: `ERR_${kind.toUpperCase()}`,
    index,
    file: FILE,
    column: badColumn,
    lineNumber: (failure.join ?? { lineNumbers }).lineNumbers?.[index],
  };
  if (node) wanted.line = lineOf.get(node);
  if (output) wanted.output = output;
  if (expression && !node.message) wanted.expression = expression;
  const got = Object.fromEntries(Object.keys(wanted).map((field) => [field, error?.[field]]));
  if (text(got) !== text(wanted)) {
    assert.fail(
      `wanted ${text(wanted)}\ngot    ${text(got)}\n${error?.kind ? error : error?.stack}`,
    );
  }
  assert.ok(error instanceof CLASSES[kind], `${error.name} for ${kind}`);
  if (!output) assert.ok(!error.output, `a filter failed, yet the output is ${error.output}`);
  if (node?.message) assert.ok(error.message.includes(node.message), error.message);
  if (operands) compareOperands(error, failure, show);
  if (failure.unmatched) {
    const present = failure.keys
      .map(({ type }, i) => show(type, failure.unmatched[i]))
      .filter((value) => value !== null);
    assert.deepEqual([...error.operands], present);
  }
  if (key?.length > 0) {
    const group = key.map((value, i) => [`key${i}`, show(formula.keys[i].type, value)]);
    assert.deepEqual(Object.entries(error.group), group);
  }
}

module.exports = { FILE, compareResult, compareError };
