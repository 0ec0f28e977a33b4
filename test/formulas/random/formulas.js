'use strict';

// Formulas as a fast-check arbitrary. One that fails shrinks by losing a part, or an operation.

const fc = require('fast-check');
const { Random, range } = require('../../conformance/inputs');
const { traced } = require('../model/columns');
const { nodesOf } = require('../model/expressions');
const { BOOL, decimal, isDecimal } = require('../model/types');
const { EverydayDraw, isEveryday } = require('./everyday');
const { Draw, columnOf } = require('./expressions');
const { rewritten } = require('./scope');
const { SmallDraw } = require('./small');
const { drawChain } = require('./steps');
const { StepDraw } = require('./windows');

function drawFormula(random, shape, everyday) {
  const Kind = everyday ? EverydayDraw : Draw;
  const depth = () => random.pick([0, 1, 1, 2, 2, 3, 4]);
  const fitting = (draw) => {
    const root = draw();
    return !everyday || isEveryday(root) ? root : fitting(draw);
  };
  const some = (counts, draw) => range(random.pick(counts), () => fitting(draw));
  const [forKeys, forOutputs] = [new Kind(random), new Kind(random)];
  const output = () => {
    if (shape === 'select') return forOutputs.output(depth());
    if (shape === 'running') return forOutputs.hiddenRunning(forOutputs.exactType(), depth() % 3);
    return forOutputs.total(depth());
  };
  const filter = () => new Kind(random).any(BOOL, Math.min(depth(), 3));
  return {
    steps: some([0, 0, 0, 1, 1, 2], filter).map((condition) => ({ op: 'filter', condition })),
    keys: some(shape === 'groups' ? [1, 1, 2, 3] : [0], () => forKeys.key(random.pick([0, 0, 2]))),
    // The longer a formula is, the shorter its tiles are.
    outputs: some(random.below(25) ? [1, 1, 2, 3, 4] : [12, 30], output),
  };
}

const replace = (root, old, replacement) =>
  rewritten(root, (node) => (node === old ? replacement : undefined));

const canStandAlone = (node) => node.op !== 'literal';

function* simpler(root, keepsType) {
  const alike = (a, b) => a.type.name === b.type.name && a.type.scale === b.type.scale;
  for (const node of [...nodesOf([root])].reverse()) {
    const operands = node.args.filter(
      (arg) => canStandAlone(arg) && arg.totalled === node.totalled,
    );
    const anyType = node === root && !keepsType;
    for (const arg of operands) {
      if (alike(arg, node) || (anyType && arg.type.name !== 'string'))
        yield replace(root, node, arg);
    }
    if (node.args.length === 0 || node.totalled || node.type === BOOL) continue;
    const { type } = node;
    const column = columnOf(isDecimal(type) ? decimal(type.precision ?? 38, type.scale) : type);
    yield replace(root, node, column);
  }
}

/** The list without one of its items, or with a simpler form of one. */
function* shorter(list, simplerItems, fewest = 0) {
  for (const [i, item] of list.entries()) {
    if (list.length > fewest) yield list.toSpliced(i, 1);
    for (const simple of simplerItems(item)) yield list.with(i, simple);
  }
}

function* simplerPart(part) {
  for (const node of simpler(part.node, true)) yield { ...part, node };
}

function* simplerStep(step) {
  const { op, condition, parts, other } = step;
  if (op === 'filter') for (const each of simpler(condition, true)) yield { op, condition: each };
  if (op === 'derive') for (const each of shorter(parts, simplerPart, 1)) yield { op, parts: each };
  if (op !== 'join') return;
  for (const steps of shorter(other.steps, () => [])) yield { ...step, other: { ...other, steps } };
  const [run] = step.runs;
  for (const pattern of shorter(run.pattern, () => []))
    yield { ...step, runs: [{ ...run, pattern }] };
}

function* shrink(formula) {
  for (const steps of shorter(formula.steps, simplerStep)) yield { ...formula, steps };
  for (const keys of shorter(formula.keys, (key) => simpler(key, true))) yield { ...formula, keys };
  const simplerOutputs = (output) => (formula.selectsAll ? [] : simpler(output, false));
  for (const outputs of shorter(formula.outputs, simplerOutputs, 1)) yield { ...formula, outputs };
}

/**
 * `shape` is 'select', 'totals', 'groups', or 'running' for a select of running values under branches.
 * `kind` is 'everyday', 'any', 'chain' for a chain of any steps, or 'small chain' for one on small numbers.
 */
class Formulas extends fc.Arbitrary {
  constructor(shape, kind = 'any') {
    super();
    Object.assign(this, { shape, kind });
  }

  generate(source) {
    const { shape, kind } = this;
    const random = new Random(`${source.nextInt(0, 2 ** 40)}`);
    const forSteps = { chain: StepDraw, 'small chain': SmallDraw }[kind];
    if (forSteps) return new fc.Value(drawChain(random, shape, forSteps));
    return new fc.Value(drawFormula(random, shape, kind === 'everyday'));
  }

  canShrinkWithoutContext() {
    return false;
  }

  shrink(formula) {
    return fc
      .stream(shrink(formula))
      .filter((each) => traced(each).isSound)
      .map((value) => new fc.Value(value));
  }
}

module.exports = { Formulas };
