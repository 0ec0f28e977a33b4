'use strict';

// Formulas as a fast-check arbitrary. One that fails shrinks by losing a part, or an operation.

const fc = require('fast-check');
const { Random, range } = require('../../conformance/inputs');
const { make, nodesOf } = require('../model/expressions');
const { BOOL, decimal, isDecimal } = require('../model/types');
const { EverydayDraw, isEveryday } = require('./everyday');
const { Draw, columnOf } = require('./expressions');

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
  return {
    filters: some([0, 0, 0, 1, 1, 2], () => new Kind(random).any(BOOL, Math.min(depth(), 3))),
    keys: some(shape === 'groups' ? [1, 1, 2, 3] : [0], () => forKeys.key(random.pick([0, 0, 2]))),
    // The longer a formula is, the shorter its tiles are.
    outputs: some(random.below(25) ? [1, 1, 2, 3, 4] : [12, 30], output),
  };
}

function replace(root, old, replacement, made = new Map([[old, replacement]])) {
  if (!made.has(root)) {
    const args = root.args.map((arg) => replace(arg, old, replacement, made));
    made.set(root, make(root.op, args, root));
  }
  return made.get(root);
}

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

function* shrink(formula) {
  for (const [part, roots] of Object.entries(formula)) {
    for (const [i, root] of roots.entries()) {
      if (part !== 'outputs' || roots.length > 1)
        yield { ...formula, [part]: roots.toSpliced(i, 1) };
      for (const node of simpler(root, part !== 'outputs')) {
        yield { ...formula, [part]: roots.with(i, node) };
      }
    }
  }
}

/** `shape` is 'select', 'totals', 'groups', or 'running' for a select of running values under branches. */
class Formulas extends fc.Arbitrary {
  constructor(shape, everyday) {
    super();
    Object.assign(this, { shape, everyday });
  }

  generate(source) {
    const random = new Random(`${source.nextInt(0, 2 ** 40)}`);
    return new fc.Value(drawFormula(random, this.shape, this.everyday));
  }

  canShrinkWithoutContext() {
    return false;
  }

  shrink(formula) {
    return fc.stream(shrink(formula)).map((value) => new fc.Value(value));
  }
}

module.exports = { Formulas };
