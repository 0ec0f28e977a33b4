'use strict';

// Finds the row of another table that matches one of ours. A join is { other, rows, on, asOf, missing },
// where `other` is a formula over `rows`, and `on` and `asOf` are lists of pairs of columns, ours first.

const { PER_SECOND } = require('./times');
const { MOST_DIGITS, groupsOf, idOf, scaleOf, tenTo } = require('./types');

/** A value in a form that compares by worth, whatever its scale or unit. */
function worthOf(type, value) {
  if (typeof value !== 'bigint') return value;
  if (!type.time) return value * tenTo(MOST_DIGITS - scaleOf(type));
  return value * (type.unit ? PER_SECOND.ns / PER_SECOND[type.unit] : PER_SECOND.ns * 86_400n);
}

/** The keys of a row of ours (side 0) or of theirs (side 1), with that of `asOf` last. */
const keysOf = ({ on, asOf }, side, row) =>
  [...on, ...asOf].map((pair) => worthOf(pair[side].type, row.read(pair[side])));

/** Whether one of their rows repeats the keys of an earlier one, for a `filter` or a `find` over them. */
function repeating(join) {
  const seen = new Set();
  return (row) => {
    const keys = keysOf(join, 1, row);
    return !keys.includes(null) && seen.size === seen.add(idOf(keys)).size;
  };
}

/** Gives a function from a row of ours to the one of `theirs` that matches it, if any does. */
function matcherOf(join, theirs) {
  const exactId = (keys) => idOf(keys.slice(0, join.on.length));
  const candidates = theirs
    .map((row) => ({ row, keys: keysOf(join, 1, row) }))
    .filter(({ keys }) => !keys.includes(null));
  const groups = groupsOf(candidates, ({ keys }) => exactId(keys));
  const byId = new Map(groups.map((group) => [exactId(group[0].keys), group]));
  return (row) => {
    const ours = keysOf(join, 0, row);
    if (ours.includes(null)) return undefined;
    let best;
    for (const each of byId.get(exactId(ours)) ?? []) {
      const value = each.keys.at(-1);
      if (value <= ours.at(-1) && (!best || value > best.keys.at(-1))) best = each;
    }
    return best?.row;
  };
}

module.exports = { matcherOf, repeating };
