'use strict';

// Draws chains of steps. Each kind of step gives a list, since it may first derive its keys.

const { range } = require('../../conformance/inputs');
const { columnsIn, everyColumn } = require('../model/columns');
const { make } = require('../model/expressions');
const { BOOL, STRING, TYPES, isDecimal } = require('../model/types');
const { choicesOf, comparableTo } = require('./keys');
const { Scope } = require('./scope');

const drawIn = (scope) => new scope.Draw(scope, scope.random.pick([5, 12, 1000, 1000]));
const depthOf = (draw) => draw.pick([0, 0, 1, 1, 2, 3]);
const unique = (columns) => [...new Map(columns.map((each) => [each.name, each])).values()];

/** Adds the nodes as columns. Those with no name get a new one. */
function derive(scope, nodes, names = []) {
  const adopted = scope.adopted(nodes);
  const parts = adopted.map((node, i) => ({ node, name: names[i] ?? scope.newName('c') }));
  const columns = parts.map(({ node, name }) => scope.derived(name, node));
  return { step: { op: 'derive', parts }, columns };
}

/** The row's index times a prime, modulo `count`, and then times `gap`. Up to `count` rows all differ. */
function serial(type, count, gap) {
  const step = (name, a, value) =>
    make('apply', [a, make('literal', [], { type: a.type, value, bare: true })], {
      name,
      type: a.type,
    });
  const scattered = step('mod', step('mul', make('rowIndex', []), 7919n), BigInt(count));
  return make('cast', [step('mul', scattered, gap)], { type });
}

/** Columns to order or tell rows apart by, and the steps that derive them. */
function keysFor(scope, withFloats) {
  const [draw, steps] = [drawIn(scope), []];
  function derived() {
    const { step, columns } = derive(scope, [drawIn(scope).key(draw.pick([0, 1]))]);
    steps.push(step);
    return columns[0];
  }
  function key() {
    if (draw.oneIn(4)) return derived();
    if (!draw.oneIn(3)) return draw.keyColumn();
    const type = withFloats && draw.oneIn(3) ? draw.floatType() : draw.exactType();
    if (type.float && draw.oneIn(2))
      return scope.choosing(type, choicesOf(scope.random, [type])[0]);
    return scope.adopted([draw.column(type)])[0];
  }
  return { keys: unique(range(draw.pick([1, 1, 2, 2, 3]), key)), steps };
}

/** A key of ours and one of theirs that can be compared with it. Many pairs share their name. */
function pairOf(scope, theirScope, isAsOf) {
  const draw = drawIn(scope);
  const suits = (type) => (isAsOf ? type !== STRING && type !== BOOL : !type.float);
  const known = draw.oneIn(2) ? draw.existing(suits) : undefined;
  const type = known?.type ?? (isAsOf ? draw.settled(draw.orderedType()) : draw.keyType());
  const theirType = comparableTo(draw, type);
  const [choices, theirChoices] = choicesOf(scope.random, [type, theirType]);
  const ours = known ?? scope.choosing(type, choices);
  const name = draw.oneIn(2) && !theirScope.has(ours.name) ? ours.name : undefined;
  return [ours, theirScope.choosing(theirType, theirChoices, name)];
}

function join(scope, levels) {
  const { random } = scope;
  const [draw, theirScope] = [drawIn(scope), scope.another()];
  const [steps, theirSteps] = [[], []];
  const hasAsOf = draw.oneIn(3);
  const pairs = range(draw.pick(hasAsOf ? [0, 1, 1, 2] : [1, 1, 2, 3]), () =>
    pairOf(scope, theirScope, false),
  );
  const on = [...new Map(pairs.map((pair) => [pair[0].name, pair])).values()];
  const asOf = hasAsOf ? [pairOf(scope, theirScope, true)] : [];
  const pattern = range(draw.pick([0, 1, 3, 10, 30, 30, 30]), () => random.below(2 ** 30));
  const run = { seed: random.below(2 ** 30) - 2 ** 29, pattern, tame: !draw.oneIn(8) };
  const isLong = draw.oneIn(5);
  if (isLong) {
    run.length = draw.pick([64, 257, 1025]);
    const gap = draw.pick([1n, 1n, 3n, 1_000_003n]);
    const [ours, theirs] = [scope, theirScope].map((own, i) => {
      const type = TYPES[draw.pick(['i32', 'u32', 'i64', 'u64', 'i128'])];
      return derive(own, [serial(type, run.length + (i === 0 ? draw.pick([0, 9]) : 0), gap)]);
    });
    steps.push(ours.step);
    theirSteps.push(theirs.step);
    const pairs = hasAsOf ? asOf : on;
    pairs[pairs.length - 1] = [ours.columns[0], theirs.columns[0]];
  }
  const theirKeys = [...on, ...asOf].map(([, theirs]) => theirs);
  // A name of ours that is no longer one of their keys would clash.
  const isClash = (column) => scope.has(column.name) && !theirKeys.includes(column);
  if (theirScope.columns.some(isClash)) return join(scope, levels);
  for (const key of theirKeys) key.isKey = true;

  const theirDraw = new scope.Draw(theirScope, Infinity);
  const payload = range(draw.pick([0, 1, 2, 3]), () => theirDraw.output(1));
  theirScope.adopted(payload);
  if (levels > 0 && draw.oneIn(3)) theirSteps.push(...drawSteps(theirScope, [1, 1, 2], levels - 1));
  const other = finished(
    { steps: theirSteps, keys: [], outputs: [], selectsAll: true },
    theirScope,
  );
  for (const column of everyColumn(other)) {
    if (!scope.has(column.name)) scope.add({ ...column, nullable: true, isKey: true });
  }
  const missing = draw.pick([undefined, 'null', 'null', 'skip']);
  const details = { runs: [run], isUnique: !isLong && !draw.oneIn(12), isBare: draw.oneIn(2) };
  return [...steps, { op: 'join', other, on, asOf, missing, ...details }];
}

const KINDS = {
  filter(scope) {
    const draw = drawIn(scope);
    return [{ op: 'filter', condition: scope.adopted([draw.any(BOOL, depthOf(draw))])[0] }];
  },

  /** An input that is replaced keeps its type, since a later Draw may name it afresh. */
  derive(scope) {
    const draw = drawIn(scope);
    const canGo = ({ isDerived, isKey, choices, type }) =>
      !isKey && (isDerived || (!choices && !isDecimal(type)));
    const old = draw.oneIn(3) ? draw.pick(scope.columns.filter(canGo)) : undefined;
    const keepsType = old && !/c\d+$/.test(old.name);
    const nodes = range(draw.pick([1, 1, 2, 3]), (i) =>
      i === 0 && keepsType ? draw.any(old.type, depthOf(draw)) : draw.output(depthOf(draw)),
    );
    return [derive(scope, nodes, [old?.name]).step];
  },

  window(scope) {
    const draw = drawIn(scope);
    return [derive(scope, [draw.window(draw.exactType(), draw.pick([0, 0, 1]))]).step];
  },

  join,

  distinct(scope) {
    const { keys, steps } = keysFor(scope, false);
    return [...steps, { op: 'distinct', keys, mayTakeAll: scope.random.below(4) === 0 }];
  },

  orderBy(scope) {
    const { keys, steps } = keysFor(scope, true);
    const step = { op: 'orderBy', keys, descending: keys.map(() => scope.random.below(2) === 0) };
    return [...steps, step, ...(scope.random.below(3) === 0 ? KINDS.limit(scope) : [])];
  },

  limit: ({ random }) => [
    { op: 'limit', count: random.pick([0, 1, 2, 3, 5, 8, 20, 255, 256, 1000, 5000, 70_000]) },
  ],
};

function drawSteps(scope, counts, levels) {
  const kinds = [...Object.values(KINDS), join, KINDS.derive];
  return range(scope.random.pick(counts), () => scope.random.pick(kinds)(scope, levels)).flat();
}

/** The formula with no keys in the `distinct` at `at`, if every column can be a key and none is lost by that. */
function distinctOfAll(formula, at) {
  const changed = { ...formula, steps: formula.steps.with(at, { op: 'distinct', keys: [] }) };
  const inputs = columnsIn(changed).length;
  const suits = inputs > 0 && inputs === columnsIn(formula).length;
  return suits && everyColumn(changed, at).every(({ type }) => !type.float) ? changed : formula;
}

/** What depends on every column is settled last, since any step may add to the inputs. */
function finished(formula, scope) {
  let result = formula;
  if (formula.selectsAll) {
    const named = () => ({ ...formula, outputs: scope.columns.filter((each) => !each.isDerived) });
    if (columnsIn(named()).length === 0) scope.choosing(TYPES.u8, [0n, 1n]);
    result = named();
  }
  for (const [i, step] of formula.steps.entries()) {
    if (step.mayTakeAll) result = distinctOfAll(result, i);
  }
  return result;
}

/** `shape` is 'select', 'totals' or 'groups'. */
function drawChain(random, shape, Draw) {
  const scope = new Scope(random, Draw);
  const steps = drawSteps(scope, [1, 2, 2, 3, 3, 4, 6], 1);
  if (shape === 'select' && random.below(3) === 0) {
    return finished({ steps, keys: [], outputs: [], selectsAll: true }, scope);
  }
  const [forKeys, forOutputs] = [drawIn(scope), drawIn(scope)];
  const keyCount = shape === 'groups' ? random.pick([1, 1, 2]) : 0;
  const keys = scope.adopted(range(keyCount, () => forKeys.key(random.pick([0, 0, 1]))));
  const draw = () => forOutputs[shape === 'select' ? 'output' : 'total'](depthOf(forOutputs));
  // The last columns are those that the steps have made, and their values should show in the result.
  const latest = scope.columns.slice(-2);
  const shown = latest.map((column) =>
    shape === 'select' ? column : make(random.pick(['first', 'last', 'countDistinct']), [column]),
  );
  const outputs = scope.adopted([...range(random.pick([1, 1, 2]), draw), ...shown]);
  return finished({ steps, keys, outputs }, scope);
}

module.exports = { drawChain };
