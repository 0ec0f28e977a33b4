'use strict';

// Writes a formula as a user would, one operation to a line. An error's line then names the node that
// failed, and a counterexample can be pasted into a program.

const { inspect } = require('node:util');
const { keyName, outputName } = require('../model');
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
  if (op === 'cumsum' || op === 'previous') return rest.map((by) => `{ by: ${by} }`);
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

/** The body of a function of `table` and `options`, and the line of each node in it. */
function sourceOf({ filters, keys, outputs }) {
  const lines = ['return from(table)'];
  const lineOf = new Map();

  function nameOf(node) {
    if (node.op === 'column') return `r.${node.name}`;
    return node.op === 'literal' ? literalText(node) : `x${lineOf.get(node)}`;
  }

  function callback(method, roots, nameAt, end = '') {
    lines.push(`  .${method}((r) => {`);
    for (const node of nodesOf(roots)) {
      if (node.op === 'column' || node.op === 'literal') continue;
      lineOf.set(node, lines.length + 1);
      lines.push(`    const ${nameOf(node)} = ${operationText(node, node.args.map(nameOf))};`);
    }
    const fields = roots.map((root, i) => `${nameAt?.(i)}: ${nameOf(root)}`);
    lines.push(
      `    return ${nameAt ? `{ ${fields.join(', ')} }` : nameOf(roots[0])};`,
      `  }${end})`,
    );
  }

  for (const filter of filters) callback('filter', [filter]);
  if (keys.length > 0) callback('groupBy', keys, keyName);
  callback(outputs[0].totalled ? 'aggregate' : 'select', outputs, outputName, ', options');
  return { source: lines.join('\n'), lineOf };
}

module.exports = { sourceOf, text };
