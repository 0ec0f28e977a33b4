'use strict';

// Which columns a formula reads from its input, and which it has after each step. The input has just the
// columns that the formula names before any step has made them.

const { make, nodesOf } = require('./expressions');

const columnFor = (name, type) => make('column', [], { name, type, nullable: true });

/** The expressions of ours that a step uses. */
function rootsOf({ condition, parts = [], keys = [], on = [], asOf = [] }) {
  const joinKeys = [...on, ...asOf].map(([ours]) => ours);
  return [
    ...(condition ? [condition] : []),
    ...parts.map(({ node }) => node),
    ...keys,
    ...joinKeys,
  ];
}

/** The columns that a step adds or replaces, in a table that has the columns `names`. */
function addedBy(step, names) {
  if (step.op === 'derive') return step.parts.map(({ name, node }) => columnFor(name, node.type));
  if (step.op !== 'join') return [];
  return everyColumn(step.other).filter(({ name }) => !names.has(name));
}

const isSame = (a, b) => a.name === b.name && a.precision === b.precision && a.scale === b.scale;

function hasItsKeys({ other, on, asOf }) {
  const names = everyColumn(other).map(({ name }) => name);
  return [...on, ...asOf].every(([, theirs]) => names.includes(theirs.name));
}

/**
 * Gives the `inputs`, and whether the formula `isSound`, which it is if each column is used as the type that
 * it has at that step. Only a formula that has been shrunk can be unsound.
 */
function traced({ steps, keys, outputs }) {
  const [inputs, types] = [[], new Map()];
  let isSound = true;
  for (const step of [...steps, { keys: [...keys, ...outputs] }]) {
    for (const node of nodesOf(rootsOf(step))) {
      if (node.op !== 'column') continue;
      if (!types.has(node.name)) {
        types.set(node.name, node.type);
        inputs.push(node);
      }
      isSound &&= isSame(types.get(node.name), node.type);
    }
    if (step.op === 'join') isSound &&= hasItsKeys(step);
    for (const { name, type } of addedBy(step, types)) types.set(name, type);
  }
  return { inputs, isSound };
}

const columnsIn = (formula) => traced(formula).inputs;

/** The table's columns, in order, after the first `count` steps. */
function everyColumn(formula, count = formula.steps.length) {
  const columns = new Map(columnsIn(formula).map((column) => [column.name, column]));
  for (const step of formula.steps.slice(0, count)) {
    for (const column of addedBy(step, columns)) columns.set(column.name, column);
  }
  return [...columns.values()];
}

/** The columns of the result, each as { node, name }, keys first. */
function resultOf(formula) {
  if (formula.selectsAll) return everyColumn(formula).map((node) => ({ node, name: node.name }));
  return [
    ...formula.keys.map((node, i) => ({ node, name: `key${i}` })),
    ...formula.outputs.map((node, i) => ({ node, name: `out${i}` })),
  ];
}

module.exports = { addedBy, columnFor, columnsIn, everyColumn, resultOf, rootsOf, traced };
