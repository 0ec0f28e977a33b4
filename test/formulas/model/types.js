'use strict';

// The model's types and values. An integer is a bigint, a decimal is its unscaled bigint, a condition
// is 0n or 1n, a float is a number, and a failed check is a Failure. Nothing in this folder uses the
// package, so the two cannot share a mistake.

const { abs } = require('../../conformance/model/exact');
const { TYPES } = require('../../conformance/model/types');
const { timeText } = require('./times');

const MOST_DIGITS = 38;
const BOOL = { name: 'bool' };
const STRING = { name: 'string' };
/** Asks a Draw for a decimal of any precision and scale. */
const DECIMAL = { name: 'decimal' };

const tenTo = (exponent) => 10n ** BigInt(exponent);

/** With no precision, the contract leaves it to the package, and only the scale is held to. */
function decimal(precision, scale) {
  return { name: 'decimal', precision: precision && Math.min(precision, MOST_DIGITS), scale };
}

const isDecimal = (type) => type.name === 'decimal';
const isInteger = (type) => type.min !== undefined && !type.float && !type.time;
const scaleOf = (type) => type.scale ?? 0;

function fits(type, value) {
  if (isDecimal(type)) return abs(value) < tenTo(type.precision ?? MOST_DIGITS);
  return value >= type.min && value <= type.max;
}

function decimalText(unscaled, scale) {
  const digits = String(abs(unscaled)).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, point)}${scale ? '.' : ''}${digits.slice(point)}`;
}

/** A value as the package shows it. */
function shown(type, value) {
  if (value === null || type === STRING) return value;
  if (isDecimal(type)) return decimalText(value, type.scale);
  if (type.time) return timeText(type, value);
  return type.bits >= 64 && !type.float ? value : Number(value);
}

/** Text that is the same for two lists of values of the same types just if they are the same keys. */
const idOf = (values) => values.map((x) => (x === null ? '' : `=${x}`)).join('\n');

/** The items in lists that share an id, in order of first appearance. */
function groupsOf(items, idOfItem) {
  const groups = new Map();
  for (const item of items) {
    const id = idOfItem(item);
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id).push(item);
  }
  return [...groups.values()];
}

module.exports = {
  ...{ TYPES, BOOL, DECIMAL, STRING, MOST_DIGITS },
  ...{ decimal, isDecimal, isInteger, scaleOf, tenTo, fits, decimalText, shown },
  ...{ idOf, groupsOf },
};
