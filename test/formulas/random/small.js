'use strict';

// Steps on small whole numbers, where a few rows fail and most go on. The general draw seldom keeps rows
// through several steps that can each lose some, and that is where running values, limits and windows meet.

const { range } = require('../../conformance/inputs');
const { make } = require('../model/expressions');
const { BOOL, TYPES } = require('../model/types');
const { StepDraw } = require('./windows');

const { i64 } = TYPES;
const VALUES = [0n, 1n, 1n, 2n, 3n, 5n, 8n, 13n];

const apply = (name, ...args) => make('apply', args, { name, type: i64 });

class SmallDraw extends StepDraw {
  exactType = () => i64;
  output = (depth) => this.any(i64, depth);
  literal = (type, bare) => make('literal', [], { type, value: this.pick([2n, 10n, 101n]), bare });

  total = (depth) => {
    const one = () =>
      make(this.pick(['max', 'first', 'last', 'count', 'countDistinct']), [this.any(i64, depth)]);
    return this.oneIn(2) ? one() : apply('add', one(), one());
  };

  key() {
    return this.keyColumn();
  }

  any(type, depth) {
    if (type === BOOL) return make('compare', [this.any(i64, depth), this.#leaf()], { name: 'ge' });
    if (type !== i64) return super.any(type, depth);
    if (this.oneIn(this.rarity)) return this.window(type, Math.min(depth, 1));
    if (depth < 0) return this.#leaf();
    const operand = () => this.any(i64, depth - 1);
    const along = (op) => make(op, [operand(), ...range(this.random.below(2), () => this.key())]);
    return this.oneOf(
      () => this.#leaf(),
      () => apply('add', operand(), operand()),
      () => apply('div', apply('add', operand(), this.literal(i64, true)), operand()),
      () => along('cumsum'),
      () => make('coalesce', [along('previous'), this.literal(i64, true)]),
    );
  }

  #leaf() {
    return this.existing((type) => type === i64) ?? this.scope.choosing(i64, VALUES);
  }
}

module.exports = { SmallDraw };
