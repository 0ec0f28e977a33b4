'use strict';

// The expressions of a step. They use the columns of earlier steps, and `over` and `allocate`.

const { range } = require('../../conformance/inputs');
const { RUNNING, make, nodesOf } = require('../model/expressions');
const { BOOL, DECIMAL, STRING, decimal, isDecimal, isInteger, tenTo } = require('../model/types');
const { Draw } = require('./expressions');
const { choicesOf } = require('./keys');
const { isConstant } = require('./scope');
const { anyTimeType } = require('./times');

const LEFTOVERS = [undefined, 'largest_remainder', 'largest_weight', 'first'];

const isExact = (type) => isDecimal(type) || isInteger(type);
const loosely = (type) => (isDecimal(type) ? DECIMAL : type);

class StepDraw extends Draw {
  /** About one node in `rarity` is a window. */
  constructor(scope, rarity) {
    super(scope.random);
    Object.assign(this, { scope, rarity });
    const kinds = {
      integerType: isInteger,
      exactType: isExact,
      orderedType: (type) => type !== STRING && type !== BOOL,
    };
    for (const [name, suits] of Object.entries(kinds)) {
      const fresh = this[name];
      this[name] = () => loosely(this.existing(suits)?.type ?? fresh());
    }
  }

  /** Half of the time, a column that the table has already. */
  existing(suits) {
    const columns = this.scope.columns.filter(({ type }) => suits(type));
    return columns.length > 0 && this.oneIn(2) ? this.pick(columns) : undefined;
  }

  keyType() {
    if (this.oneIn(6)) return anyTimeType(this);
    return this.oneIn(3) ? this.pick([STRING, STRING, BOOL]) : this.settled(this.exactType());
  }

  /** A column that can be a key. */
  keyColumn() {
    const type = this.keyType();
    const known = this.existing(({ float }) => !float);
    return known ?? this.scope.choosing(type, choicesOf(this.random, [type])[0]);
  }

  key(depth) {
    return this.oneIn(2) ? this.keyColumn() : super.key(depth);
  }

  any(type, depth) {
    if (this.oneIn(this.rarity)) return this.window(type, Math.min(depth, 2));
    const known = depth <= 1 && this.existing(({ name }) => name === type.name);
    if (!known) return super.any(type, depth);
    // A BoolArray counts as a u8 wherever one would do.
    return type === BOOL ? make('cast', [known], { type }) : known;
  }

  /** What a window holds is computed in an earlier loop, so it shares no node with what lies around it. */
  window(type, depth) {
    const inner = new this.constructor(this.scope, this.rarity * 3);
    const keys = range(this.pick([0, 1, 1, 1, 2, 3]), () => inner.key(depth % 2));
    if (isExact(type) && this.oneIn(3)) return inner.#allocation(type, depth);
    return make('over', [inner.#totalOf(type, depth), ...keys]);
  }

  #totalOf(type, depth) {
    for (let tries = 0; tries < 4; tries++) {
      const total = this.total(depth);
      if (total.type.name === type.name) return total;
    }
    return make(this.pick(['first', 'last']), [this.any(type, depth)]);
  }

  /** The contract does not say in how many of an allocation's loops a running value would be computed. */
  #steady(draw) {
    const node = draw();
    return [...nodesOf([node])].some(({ op }) => RUNNING.includes(op)) ? this.#steady(draw) : node;
  }

  #weight(depth) {
    const type = this.settled(this.exactType());
    const most = isDecimal(type) ? tenTo(type.precision) - 1n : type.max;
    // A decimal cannot take the upper half of the u128 values.
    const choices = [0n, 0n, 1n, 1n, 2n, 3n, 7n, most / 3n, most / 2n];
    if (this.oneIn(4)) return this.#steady(() => this.any(this.exactType(), depth));
    return this.scope.choosing(type, choices.slice(0, this.pick([2, 4, 7, 7, 9])));
  }

  #unit(amount, by) {
    const { scale } = amount.type;
    const finer = Math.min(scale + this.pick([0, 0, 0, 0, 1]), 38);
    const type = scale === undefined ? amount.type : decimal(38, finer);
    if (!this.oneIn(4)) {
      return make('literal', [], { type, value: this.pick([1n, 1n, 1n, 2n, 5n]), bare: true });
    }
    const column = this.scope.choosing(type, [1n, 1n, 1n, 1n, this.pick([0n, 2n, 5n])]);
    if (this.oneIn(2)) by.push(column);
    return column;
  }

  /** Most amounts are the same throughout a group, as they must be. */
  #allocation(type, depth) {
    const by = range(this.pick([0, 1, 1, 2]), () => this.#steady(() => this.key(depth % 2)));
    const any = () => this.#steady(() => this.any(type, depth));
    const amount = this.oneOf(
      () => this.literal(type, false),
      () => make('over', [make(this.pick(['first', 'max']), [any()]), ...by]),
      () => {
        const own = any();
        // The contract does not say which constants count as literals, and so save a loop.
        if (isConstant(own)) return this.literal(type, false);
        if (!this.oneIn(6)) by.push(own);
        return own;
      },
    );
    const args = [amount, this.#weight(depth), this.#unit(amount, by), ...by];
    return make('allocate', args, { leftover: this.pick(LEFTOVERS), isList: this.oneIn(2) });
  }
}

module.exports = { StepDraw };
