'use strict';

// Draws well-typed expressions. One Draw serves one callback, and now and then uses a node again.

const { TABLE } = require('../../../dist/core/operations');
const { range } = require('../../conformance/inputs');
const { RELATIONS } = require('../../conformance/model');
const { ROUNDINGS } = require('../../conformance/model/exact');
const { INTEGERS } = require('../../conformance/model/types');
const { make } = require('../model/expressions');
const { BOOL, DECIMAL, STRING, TYPES } = require('../model/types');
const { decimal, isDecimal, isInteger, scaleOf } = require('../model/types');
const { anyTimeType, drawField, drawTime } = require('./times');
const { drawTotal } = require('./totals');
const { SMALL, finiteValueOf, valuesOf } = require('./values');

const COMMON = ['i32', 'i64', 'i64', 'i128', 'u32', 'u64'];
const PRECISIONS = [1, 4, 9, 10, 15, 15, 18, 18, 19, 20, 28, 37, 38, 38, 38];
const SCALES = [0, 0, 1, 2, 2, 2, 3, 4, 6, 9, 10, 17, 18, 19, 20, 28, 37, 38];

/** The float functions whose every digit is settled. The others differ between math libraries. */
const EXACT = `add sub mul div neg abs fabs sqrt floor ceil trunc round rint fmod remainder fdim fma
  ldexp least greatest lround lrint ilogb isnan isinf isfinite isnormal isless`.split(/\s+/);

const OPERATIONS = Object.entries(TABLE)
  .filter(([name, row]) => !row.internal && !(name in RELATIONS))
  .flatMap(([name, row]) => row.types.map((type) => ({ name, row, T: TYPES[type] })))
  .filter(({ name, T }) => !T.float || EXACT.includes(name));

const slotType = (slot, T) => (slot === 'T' ? T : (TYPES[slot] ?? BOOL));

function columnOf(type, letter = 'a', nullable = false) {
  const kind = isDecimal(type) ? `d${type.precision}_${type.scale}` : type.name;
  return make('column', [], { type, nullable, name: `${kind}_${letter}${nullable ? 'n' : ''}` });
}

class Draw {
  #made = [];

  constructor(random) {
    this.random = random;
  }

  pick = (list) => this.random.pick(list);
  oneIn = (n) => this.random.below(n) === 0;
  oneOf = (...ways) => this.pick(ways)();
  integerType = () => TYPES[this.pick(this.oneIn(3) ? INTEGERS : COMMON)];
  floatType = () => this.pick([TYPES.f32, TYPES.f64]);
  exactType = () => (this.oneIn(2) ? DECIMAL : this.integerType());
  numberType = () => (this.oneIn(8) ? this.floatType() : this.exactType());
  orderedType = () => (this.oneIn(8) ? anyTimeType(this) : this.numberType());
  rounded = () => ({ scale: this.pick(SCALES), rounding: this.pick(ROUNDINGS) });

  settled(type) {
    if (type !== DECIMAL) return type;
    const precision = this.pick(PRECISIONS);
    return decimal(precision, this.pick(SCALES.filter((scale) => scale <= precision)));
  }

  column = (type) => columnOf(this.settled(type), this.pick(['a', 'b']), this.oneIn(4));

  /** A `bare` one is written as a plain JavaScript value, and takes its type from beside it. */
  literal(wanted, bare) {
    const type = this.settled(wanted);
    const value = finiteValueOf(this.random, type, this.oneIn(2) ? this.pick(SMALL) : undefined);
    const seen = bare && isDecimal(type) ? decimal(undefined, type.scale) : type;
    return make('literal', [], { type: seen, value, bare });
  }

  /** What may stand to the right of an expression. */
  operand(type, depth) {
    return type !== BOOL && this.oneIn(4) ? this.literal(type, true) : this.any(type, depth);
  }

  any(type, depth) {
    const earlier = this.#made.filter((node) => node.type.name === type.name);
    if (earlier.length > 0 && this.oneIn(5)) return this.pick(earlier);
    const node = this.#fresh(type, depth - 1 - Number(this.oneIn(4)));
    this.#made.push(node);
    return node;
  }

  #fresh(type, depth) {
    if (type === STRING) {
      return depth < 0 || this.oneIn(2) ? this.column(type) : this.#general(type, depth);
    }
    if (depth < 0 && type === BOOL) return this.#comparison(0);
    if (depth < 0) {
      if (type === TYPES.i64 && this.oneIn(10)) return make('rowIndex', []);
      return this.oneIn(12) ? this.literal(type, false) : this.column(type);
    }
    if (this.oneIn(3)) return this.#general(type, depth);
    if (type === BOOL) return this.#condition(depth);
    if (type.time) return drawTime(this, type, depth);
    if (type === TYPES.i32 && this.oneIn(6)) return drawField(this, depth);
    if (this.oneIn(4)) return this.#numeric(type, depth);
    return isDecimal(type) ? this.#decimal(depth) : this.#operation(type, depth);
  }

  #operation(type, depth) {
    const all = OPERATIONS.filter(({ row, T }) => slotType(row.result, T) === type);
    const usual = all.filter(({ row }) => row.symbol || row.rounds);
    const { name, row, T } = this.pick(usual.length > 0 && !this.oneIn(4) ? usual : all);
    const args = row.operands.map((slot, i) =>
      i === 0 ? this.any(T, depth) : this.operand(slotType(slot, T), depth),
    );
    const hasPolicies = !T.float && row.policies?.includes('wrapping');
    const policy = hasPolicies && this.oneIn(4) ? this.pick(['saturating', 'wrapping']) : undefined;
    const rounding = row.rounds ? this.pick([undefined, ...ROUNDINGS]) : undefined;
    return make('apply', args, { name, type, policy, rounding });
  }

  #decimal(depth) {
    const name = this.oneIn(5)
      ? this.pick(['mod', 'neg', 'abs', 'least', 'greatest'])
      : this.pick(['add', 'sub', 'mul', 'mul', 'div', 'mulDiv', 'round']);
    const other = () =>
      this.oneIn(5) ? this.any(this.integerType(), depth) : this.operand(DECIMAL, depth);
    const args = [this.any(DECIMAL, depth)];
    if (!['neg', 'abs', 'round'].includes(name)) args.push(other());
    if (args.length === 2 && !args[1].bare && this.oneIn(2)) args.reverse();
    if (name === 'mulDiv') args.push(other());
    const rounds =
      name === 'mul'
        ? scaleOf(args[0].type) + scaleOf(args[1].type) > 38 || this.oneIn(3)
        : ['div', 'mulDiv', 'round'].includes(name);
    const to = rounds && this.rounded();
    if (name === 'round' && this.oneIn(3)) to.scale = -to.scale || -1;
    return make('decimal', args, { name, ...to });
  }

  /** A unit that is a literal must be positive, or the formula would be refused before it runs. */
  #multiple(type, depth) {
    const mixed = isDecimal(type) && this.oneIn(4) ? this.random.below(2) : -1;
    const [own, other] = [0, 1].map((i) => (i === mixed ? this.integerType() : type));
    const x = this.any(own, depth);
    let unit = this.oneIn(2) ? this.literal(other, mixed < 0) : this.any(other, depth);
    if (unit.op === 'literal' && unit.value <= 0n) unit = { ...unit, value: 5n };
    return make('roundTo', [x, unit], { rounding: this.pick(ROUNDINGS) });
  }

  #comparison(depth) {
    const type = this.oneIn(8) ? STRING : this.orderedType();
    const name = this.pick(type === STRING ? ['eq', 'ne'] : Object.keys(RELATIONS));
    const mixes = type !== STRING && !type.float && !type.time && this.oneIn(3);
    const a = this.any(type, depth);
    const b = mixes ? this.any(this.exactType(), depth) : this.operand(type, depth);
    return make('compare', [a, b], { name });
  }

  #condition(depth) {
    const conditions = (count) => Array.from({ length: count }, () => this.any(BOOL, depth));
    return this.oneOf(
      () => this.#comparison(depth),
      () => this.#comparison(depth),
      () => make('and', conditions(2)),
      () => make('or', conditions(2)),
      () => (this.oneIn(2) ? make('not', conditions(1)) : this.#operation(BOOL, depth)),
      () => make('cast', [this.any(this.numberType(), depth)], { type: BOOL }),
      () => make('isNull', [this.any(this.oneIn(8) ? STRING : this.numberType(), depth)]),
      () => {
        const type = this.numberType();
        const bound = () => (this.oneIn(2) ? this.literal(type, true) : this.column(type));
        return make('between', [this.any(type, depth), bound(), bound()]);
      },
      () => {
        const a = this.any(this.oneIn(3) ? STRING : this.exactType(), depth);
        const count = this.pick([0, 1, 3, 40]);
        return make('isIn', [a], { values: valuesOf(this.random, a.type, count) });
      },
    );
  }

  /** The kinds that give any type of number. */
  #numeric(type, depth) {
    const cast = () => {
      const source = this.any(this.oneIn(8) ? BOOL : this.numberType(), depth);
      const rounds = !type.float && source.type !== BOOL && !isInteger(source.type);
      const rounding = rounds && !this.oneIn(4) ? this.pick(ROUNDINGS) : undefined;
      return make('cast', [source], { type: this.settled(type), rounding });
    };
    return this.oneOf(
      cast,
      cast,
      () => (type.float ? cast() : make('cumsum', this.#alongRows(type, depth))),
      () => (type.float ? cast() : this.#multiple(type, depth)),
      () => this.#lookup(this.settled(type), depth),
      () => {
        const args = [
          this.#oftenNull(type, depth),
          this.oneOf(
            () => this.#oftenNull(type, depth),
            () => this.operand(type, depth),
          ),
        ];
        const name = this.pick(['least', 'greatest']);
        return isDecimal(type)
          ? make('decimal', args, { name })
          : make('apply', args, { name, type });
      },
      () => {
        const a = this.any(type, depth);
        const [min, max] = valuesOf(this.random, a.type, 2).sort((x, y) => (x < y ? -1 : 1));
        const bounds = [
          { min, max: null },
          { min: null, max },
          ...(min < max ? [{ min, max }] : []),
        ];
        return make('checkBounds', [a], this.pick(bounds));
      },
    );
  }

  #lookup(type, depth) {
    const length = this.pick([1, 4, 10, 100]);
    const nullable = this.oneIn(4);
    const values = valuesOf(this.random, type, length).map((x) =>
      nullable && this.oneIn(3) ? null : x,
    );
    const any = this.any(this.integerType(), depth);
    const modulus = make('literal', [], { type: any.type, value: BigInt(length), bare: true });
    const index = this.oneIn(3)
      ? any
      : make('apply', [any, modulus], { name: 'mod', type: any.type });
    return make('lookup', [index], { type, values, nullable });
  }

  #oftenNull(type, depth) {
    if (this.oneIn(3)) return this.any(type, depth);
    return columnOf(this.settled(type), this.pick(['a', 'b']), true);
  }

  #alongRows(type, depth) {
    const keys = range(this.pick([0, 0, 0, 1, 1, 2, 3]), () => this.key(Math.min(depth, 1)));
    return [this.any(type, depth), ...keys];
  }

  /** A running value whose failures are hidden in all rows, or in all but every few. */
  hiddenRunning(type, depth) {
    const adds = (isDecimal(type) || isInteger(type)) && this.oneIn(2);
    const running = make(adds ? 'cumsum' : 'previous', this.#alongRows(type, depth + 1));
    if (this.oneIn(2)) return make('orNull', [running]);
    const number = (value) => make('literal', [], { type: TYPES.i64, value, bare: true });
    const period = number(this.pick([2n, 3n, 7n, 1000n]));
    const phase = make('apply', [make('rowIndex', []), period], { name: 'mod', type: TYPES.i64 });
    const isShown = make('compare', [phase, number(period.value - 1n)], { name: 'eq' });
    return make('when', [isShown, running, this.operand(type, 0)]);
  }

  /** The kinds that give any type at all. */
  #general(type, depth) {
    const when = () => {
      const none = make('literal', [], {
        type: type === DECIMAL ? decimal(1, 0) : type,
        value: null,
      });
      const branches = [this.any(type, depth), this.oneIn(4) ? none : this.operand(type, depth)];
      return make('when', [this.any(BOOL, depth), ...this.random.shuffle(branches)]);
    };
    return this.oneOf(
      when,
      when,
      () => make('coalesce', [this.any(type, depth), this.operand(type, depth)]),
      () => make('orNull', [this.any(type, depth)]),
      () => make('previous', this.#alongRows(type, depth)),
      () => this.hiddenRunning(type, depth),
      () => make('ensure', [this.any(type, depth), this.any(BOOL, depth)], { message: 'no good' }),
      () => {
        const a = type === BOOL ? this.any(type, depth) : this.#oftenNull(type, depth);
        return make('required', [a], { message: 'is missing' });
      },
      () => {
        const a = this.#oftenNull(type === BOOL ? this.numberType() : type, depth);
        const present = make('not', [make('isNull', [a])]);
        const holds = this.oneIn(2) ? present : make('or', [present, this.any(BOOL, depth)]);
        const required = make('ensure', [a, holds], { message: 'required' });
        return type === BOOL ? make('isNull', [required]) : required;
      },
    );
  }

  /** A table repeats a few rows, so this is where many keys come from: dense, sparse or drifting. */
  #spread() {
    const step = (name, a, value, policy) => {
      const b = make('literal', [], { type: a.type, value, bare: true });
      return make('apply', [a, b], { name, policy, type: a.type });
    };
    let key = step('mul', make('rowIndex', []), this.pick([1n, 1n, -1n, 7919n]));
    key = step(this.pick(['mod', 'mod', 'div']), key, this.pick([3n, 17n, 300n, 5000n, 70_001n]));
    const type = this.pick([TYPES.i32, TYPES.i64, TYPES.i64, TYPES.i128]);
    const factor = type.wrap(this.pick([1n, 1n, 5n, 1n << 32n, 1n << 64n, this.random.bits(128)]));
    key = step('mul', make('cast', [key], { type }), factor, 'wrapping');
    if (!this.oneIn(4)) return key;
    return make('when', [this.any(BOOL, 0), key, make('literal', [], { type, value: null })]);
  }

  key(depth) {
    if (this.oneIn(4)) return this.#spread();
    if (this.oneIn(8)) return this.any(anyTimeType(this), depth);
    return this.any(this.oneIn(3) ? this.pick([STRING, BOOL]) : this.exactType(), depth);
  }

  output = (depth) =>
    this.any(this.oneIn(6) ? this.pick([BOOL, BOOL, STRING]) : this.orderedType(), depth);

  total = (depth) => drawTotal(this, depth);
}

module.exports = { Draw, columnOf };
