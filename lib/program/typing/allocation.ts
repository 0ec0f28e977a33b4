// `allocate`, as three rounds of windows: what a group's first row says, the sum of its weights, and
// which of its rows get the units that rounding has left over.

import { rangeError, toChoice } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import { FACTS, type ElementType } from '../../core/element-types';
import { isExact, isInteger } from '../../core/value-types';
import {
  constant,
  converted,
  isPresent,
  Node,
  term,
  test,
  type Invocation,
  type Term,
} from '../terms';
import { rankOver, totalOver } from '../windows';
import { aligned, decimalOf, exact, scaled, type Exact } from './decimals';
import { alone, hasText, settle } from './literals';
import { firstOrLast, sum } from './totals';
import { domainWords, unsupported } from './wording';

const LEFTOVERS = ['largest_remainder', 'largest_weight', 'first'] as const;
const digits = MAX_PRECISION;

const isConstant = ({ stored }: Term): boolean => stored.op === 'constant';
const isOne = (x: Term): boolean => isConstant(x) && BigInt(x.stored.value as bigint) === 1n;
const versusZero = (rule: string, x: Node): Node => test(rule, x, constant(x.type, 0n));
const isNull = (a: Node): Node => new Node('is_null', 'u8', { a });
const orElse = (a: Node, b: Node): Node =>
  a.canBeNull ? new Node('coalesce', a.type, { a, b }) : a;
const choose = (a: Node, b: Node, c: Node): Node => new Node('choose', b.type, { a, b, c });
const applied = (rule: string, a: Node, b?: Node): Node =>
  new Node('apply', a.type, { rule, a, b });
const product = (a: Node, b: Node, c?: Node): Node =>
  new Node('scale', 'i128', { a, b, c, digits, rounding: c && 'toward_zero' });
const decimals = (rule: string, a: Node, b: Node): Node =>
  new Node('decimal', 'i128', { rule, a, b, shift: 0, digits });

class Allocation {
  /** What each row must pass before its weight counts, in order. */
  private readonly checks: Node[] = [];

  constructor(
    private readonly call: Invocation,
    private readonly keys: readonly Node[],
  ) {}

  /** Fails the rows where `holds` is false, or is null although `x` is not. */
  require(x: Term, holds: Node, message: string): void {
    const blame = this.call.blame([x], domainWords(message));
    this.checks.push(new Node('ensure', x.stored.type, { a: x.stored, b: holds, blame }));
  }

  /** Fails the rows where `holds` is false, with no value to show. */
  requireOfRow(holds: Node, message: string): void {
    const blame = this.call.blame([], domainWords(message));
    this.checks.push(new Node('ensure', 'u8', { a: holds, b: holds, blame }));
  }

  /** Fails the rows where `value` does. */
  compute(value: Node): void {
    this.checks.push(value);
  }

  requireSameInGroup(x: Term, noun: string): void {
    if (isConstant(x)) return;
    const message = `The ${noun} of allocate differs from that in the first row of its group`;
    const firstOf = (y: Term): Node =>
      totalOver(this.keys, firstOrLast(this.call, 'first', y).stored);
    if (x.node.canBeNull) {
      const absent = term('bool', isNull(x.stored), false);
      this.requireOfRow(test('eq', absent.node, firstOf(absent)), message);
    }
    this.require(x, test('eq', x.stored, firstOf(x)), message);
  }

  /** The sum of `x` in the rows that pass the checks that have been added since the last sum. */
  sumOf(x: Term): Node {
    return totalOver(this.keys, sum(this.call, x).node, this.checks.splice(0));
  }
}

function toExact(call: Invocation, operand: Term, beside?: Term): Exact {
  const takesType = beside && isInteger(beside.type) && !hasText(operand);
  const x = takesType ? settle(call, operand, beside.type) : alone(call, operand, true);
  if (!isExact(x.type)) throw unsupported(call, x.type, 'integers and decimals');
  return exact(call, x);
}

/** The amount as a whole number of units. */
function unitsIn(call: Invocation, allocation: Allocation, amount: Exact, unit: Exact): Term {
  const literal = isConstant(unit) ? BigInt(unit.stored.value as bigint) : undefined;
  if (literal !== undefined && literal <= 0n)
    throw rangeError(`${call.name}: unit must be positive`);
  if (literal === undefined) {
    allocation.requireOfRow(isPresent(unit.stored), 'The unit of allocate is null');
    allocation.require(unit, versusZero('gt', unit.stored), 'The unit of allocate is not positive');
    allocation.requireSameInGroup(unit, 'unit');
  }
  if (isOne(unit) && unit.scale === amount.scale && amount.bound <= digits) return amount;
  const isWhole = versusZero('eq', aligned(call, 'mod', amount, unit).node);
  allocation.require(amount, isWhole, 'The amount of allocate is no multiple of its unit');
  const units = scaled(call, 'allocation', [amount, undefined, unit], {
    scale: 0,
    rounding: 'toward_zero',
  });
  allocation.compute(units.node);
  return units;
}

/** Gives each row `amount` times its part of the weights of the rows that share its `keys`. */
export function allocate(
  call: Invocation,
  given: Term,
  givenWeight: Term,
  givenUnit: Term,
  keys: readonly Node[],
  givenLeftover: unknown = 'largest_remainder',
): Term {
  const leftover = toChoice(`${call.name}: leftover`, givenLeftover, LEFTOVERS);
  const amount = toExact(call, given);
  const [weight, unit] = [toExact(call, givenWeight), toExact(call, givenUnit, amount)];
  const allocation = new Allocation(call, keys);

  if (weight.node.canBeNull)
    allocation.requireOfRow(isPresent(weight.stored), 'A weight of allocate is null');
  allocation.require(weight, versusZero('ge', weight.stored), 'A weight of allocate is negative');
  allocation.requireSameInGroup(amount, 'amount');
  const units = unitsIn(call, allocation, amount, unit);
  const stored = weight.type === 'u128' ? weight.node : weight.stored;
  const part = converted(stored, 'i128');
  const whole = allocation.sumOf(term(stored.type, stored, false, weight.bound));

  const hasWeight = versusZero('gt', whole);
  const isShared = test('bit_or', hasWeight, versusZero('eq', units.node));
  allocation.require(
    amount,
    isShared,
    'The weights of allocate are all zero, and its amount is not',
  );
  const size = applied('abs', orElse(units.node, constant('i128', 0n)));
  const divisor = choose(hasWeight, whole, constant('i128', 1n));
  // A share is no larger than the amount, and so often takes half the memory of an i128.
  const narrow: ElementType = 10 ** units.bound < Number(FACTS.u64.max) ? 'u64' : 'i128';
  const base = converted(product(size, part, divisor), narrow);
  const wide = converted(base, 'i128');
  const priority = {
    largest_remainder: () => remainderOf([size, part], [wide, divisor], units.bound + weight.bound),
    largest_weight: () => stored,
    first: () => versusZero('gt', stored),
  }[leftover]();

  const left = decimals('sub', size, allocation.sumOf(term(narrow, base, false, 0)));
  const extra = test('lt', converted(rankOver(keys, priority), 'i128'), left);
  const share = decimals('add', wide, converted(extra, 'i128'));
  const signed = choose(versusZero('lt', units.node), applied('neg', share), share);
  const { nullable } = amount;
  const count = units.node.canBeNull ? choose(isNull(units.node), units.node, signed) : signed;
  return inUnits(call, term(decimalOf(digits, 0), count, nullable, units.bound), amount, unit);
}

/** The first product less the second, which is known to fit. Each is below ten to the power `bound`. */
function remainderOf(first: [Node, Node], second: [Node, Node], bound: number): Node {
  if (bound <= digits) return decimals('sub', product(...first), product(...second));
  const wrapping = (rule: string, a: Node, b: Node): Node =>
    new Node('apply', 'i128', { rule, a, b, policy: 'wrapping' });
  return wrapping('sub', wrapping('mul', ...first), wrapping('mul', ...second));
}

/** A `count` of units, in the type of the amount, with more places if the unit has them. */
function inUnits(call: Invocation, count: Term, amount: Exact, unit: Exact): Term {
  const scale = Math.max(amount.scale, unit.scale);
  const isLastPlace = isOne(unit) && unit.scale === scale;
  const { node, nullable } = isLastPlace
    ? count
    : scaled(call, 'allocation', [exact(call, count), unit], {
        scale,
        rounding: 'toward_zero',
      });
  if (isInteger(amount.type) && isInteger(unit.type))
    return term(amount.type, converted(node, amount.type), nullable);
  const bound = Math.min(amount.bound + scale - amount.scale, digits);
  return term(decimalOf(amount.whole, scale), node, nullable, bound);
}
