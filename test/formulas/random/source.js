'use strict';

// Writes a formula as a user would, one operation to a line. An error's line then names the node that
// failed, and a counterexample can be pasted into a program.

const { inspect } = require('node:util');
const { resultOf } = require('../model/columns');
const { nodesOf } = require('../model/expressions');
const { STRING, isDecimal, shown } = require('../model/types');

const ONE_LINE = { breakLength: Infinity, maxArrayLength: Infinity, compact: true };
const text = (value) => inspect(value, ONE_LINE);
const valueText = (type, value) => text(shown(type, value));
const listText = (type, values) => text(values.map((value) => shown(type, value)));

function typeText(type) {
  const { name, precision, scale, time, unit, zone } = type;
  if (unit) return `${time}('${unit}'${zone ? `, '${zone}'` : ''})`;
  return isDecimal(type) ? `decimal(${precision}, ${scale})` : `'${time ?? name}'`;
}

function optionsText({ scale, rounding }) {
  if (!rounding) return [];
  return [text(scale === undefined ? { rounding } : { scale, rounding })];
}

function literalText({ type, value, bare }) {
  if (value === null || bare || type === STRING) return valueText(type, value);
  return `lit(${valueText(type, value)}, ${typeText(type)})`;
}

const byText = (keys, isList) =>
  `by: ${keys.length === 1 && !isList ? keys : `[${keys.join(', ')}]`}`;

function argumentsOf(node, rest) {
  const { op, name, type, args } = node;
  if (op === 'cast') return [typeText(type), ...optionsText(node)];
  if (op === 'decimal' && name === 'round') return [node.scale, text(node.rounding)];
  if (op === 'roundTo') return [...rest, text(node.rounding)];
  if (op === 'isIn') return [listText(args[0].type, node.values)];
  if (op === 'checkBounds') return [node.min, node.max].map((x) => valueText(type, x));
  if (op === 'truncate' || op === 'extract') {
    const zone = rest[0] ?? (node.timeZone && text(node.timeZone));
    return [text(node.part), ...(zone ? [`{ timeZone: ${zone} }`] : [])];
  }
  if (op === 'ensure' || op === 'required') return [...rest, text(node.message)];
  if (op === 'cumsum' || op === 'previous') return rest.length ? [`{ ${byText(rest)} }`] : [];
  if (op === 'allocate') {
    const [weight, unit, ...by] = rest;
    const options = [`unit: ${unit}`];
    if (by.length > 0 || node.isList) options.push(byText(by, node.isList));
    if (node.leftover) options.push(`leftover: '${node.leftover}'`);
    return [weight, `{ ${options.join(', ')} }`];
  }
  return [...rest, ...optionsText(node)];
}

function operationText(node, operands) {
  const { op, name = op, policy, type, values, nullable } = node;
  if (op === 'lookup') {
    const options = nullable ? ', { nullable: true }' : '';
    return `lookup(column(${listText(type, values)}, ${typeText(type)}${options}), ${operands})`;
  }
  if (op === 'when' || operands.length === 0) return `${op}(${operands.join(', ')})`;
  const [receiver, ...rest] = operands;
  return `${receiver}.${policy ? `${policy}.` : ''}${name}(${argumentsOf(node, rest).join(', ')})`;
}

/** The `on` or the `asOf` of a join, in the shortest form that it can have. */
function pairsText(pairs) {
  const names = pairs.map((pair) => pair.map(({ name }) => name));
  if (names.some(([ours, theirs]) => ours !== theirs)) return text(Object.fromEntries(names));
  return text(names.length === 1 ? names[0][0] : names.map(([name]) => name));
}

function joinOptionsText({ on, asOf, missing, isBare }) {
  const options = on.length === 0 && isBare ? [] : [`on: ${pairsText(on)}`];
  if (asOf.length > 0) options.push(`asOf: ${pairsText(asOf)}`);
  if (missing) options.push(`missing: '${missing}'`);
  return `{ ${options.join(', ')} }`;
}

function namesText({ keys, descending = [] }) {
  return keys.map(({ name }, i) => (descending[i] ? `desc('${name}')` : `'${name}'`)).join(', ');
}

/**
 * Gives the body of a function of `table`, `others` and `options`, the line of each node in it, and the
 * `joins` whose tables the `others` are.
 */
function sourceOf(formula) {
  const lines = ['return table'];
  const [lineOf, joins] = [new Map(), []];

  function nameOf(node) {
    if (node.op === 'column') return `r.${node.name}`;
    return node.op === 'literal' ? literalText(node) : `x${lineOf.get(node)}`;
  }

  function callback(method, parts, end = '') {
    lines.push(`  .${method}((r) => {`);
    for (const node of nodesOf(parts.map((part) => part.node))) {
      if (node.op === 'column' || node.op === 'literal') continue;
      lineOf.set(node, lines.length + 1);
      lines.push(`    const ${nameOf(node)} = ${operationText(node, node.args.map(nameOf))};`);
    }
    const fields = parts.map(({ name, node }) => `${name}: ${nameOf(node)}`);
    const value = parts[0].name ? `{ ${fields.join(', ')} }` : nameOf(parts[0].node);
    lines.push(`    return ${value};`, `  }${end})`);
  }

  function write(step) {
    const { op } = step;
    if (op === 'filter') callback(op, [{ node: step.condition }]);
    else if (op === 'derive') callback(op, step.parts);
    else if (op !== 'join') lines.push(`  .${op}(${step.count ?? namesText(step)})`);
    else {
      lines.push(`  .join(others[${joins.push(step) - 1}]`);
      step.other.steps.forEach(write);
      lines.push(`  , ${joinOptionsText(step)})`);
    }
  }

  const { steps, keys, outputs, selectsAll } = formula;
  steps.forEach(write);
  const parts = resultOf(formula);
  if (keys.length > 0) callback('groupBy', parts.slice(0, keys.length));
  if (selectsAll) lines.push('  .select(options)');
  else
    callback(outputs[0].totalled ? 'aggregate' : 'select', parts.slice(keys.length), ', options');
  return { source: lines.join('\n'), lineOf, joins };
}

module.exports = { sourceOf, text };
