'use strict';

// The columns that a table has while its steps are being drawn.

const { columnFor } = require('../model/columns');
const { make } = require('../model/expressions');

/** A copy of `root` with each node swapped for what `swap` gives. `made` keeps shared nodes shared. */
function rewritten(root, swap, made = new Map()) {
  if (!made.has(root)) {
    const args = () => root.args.map((arg) => rewritten(arg, swap, made));
    made.set(root, swap(root) ?? make(root.op, args(), root));
  }
  return made.get(root);
}

/** Whether a node is made of literals alone, perhaps by way of derived columns. */
const isConstant = (node) =>
  node.op === 'literal' || (node.args.length === 0 ? node.isConstant : node.args.every(isConstant));

class Scope {
  #byName = new Map();

  /**
   * `Draw` is the class that draws its expressions. The names of one table all have its `prefix`, so that a
   * join never makes them clash.
   */
  constructor(random, Draw, prefix = '', counter = { next: 0 }) {
    Object.assign(this, { random, Draw, prefix, counter });
  }

  get columns() {
    return [...this.#byName.values()];
  }

  has = (name) => this.#byName.has(name);
  newName = (stem) => `${this.prefix}${stem}${this.counter.next++}`;
  another = () => new Scope(this.random, this.Draw, `t${this.counter.next++}_`, this.counter);

  add(column) {
    this.#byName.set(column.name, column);
    return column;
  }

  derived = (name, node) =>
    this.add({ ...columnFor(name, node.type), isDerived: true, isConstant: isConstant(node) });

  /** A new input whose rows each have one of the `choices`, so that many share a value. */
  choosing(type, choices, name = this.newName('k') + this.random.pick(['_a', '_b'])) {
    const nullable = this.random.below(4) === 0;
    return this.add(make('column', [], { type, nullable, name, choices }));
  }

  /** A Draw names inputs as it likes. This gives them the prefix, or finds their like in a joined table. */
  adopted(roots) {
    const swap = (node) => {
      if (node.op !== 'column') return undefined;
      if (this.#byName.get(node.name) === node) return node;
      const name = this.prefix + node.name;
      const joined = this.columns.find((column) => column.name.endsWith(`_${node.name}`));
      const isAlike = joined?.type.name === node.type.name;
      return this.#byName.get(name) ?? (isAlike ? joined : this.add({ ...node, name }));
    };
    const made = new Map();
    return roots.map((root) => rewritten(root, swap, made));
  }
}

module.exports = { Scope, isConstant, rewritten };
