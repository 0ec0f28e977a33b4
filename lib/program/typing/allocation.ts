// `allocate`, as three rounds of windows: what a group's first row says, the sum of its weights, and
// which of its rows get the units that rounding has left over.

import { rangeError, toChoice } from '../../core/arguments';
import { MAX_PRECISION } from '../../core/decimal-type';
import { FACTS, type ElementType } from '../../core/element-types';
import { isExact, isInteger } from '../../core/value-types';
import {
  constant,
  converted,
  isAbsent,
  isPresent,
  Node,
  term,
  test,
  type Invocation,
  type Term,
  type Window,
} from '../terms';
import { windowNode } from '../windows';
import { aligned, decimalOf, exact, scaled, type Exact } from './decimals';
import { alone, hasText, settle } from './literals';
import { firstOrLast, sum } from './totals';
import { domainWords, unsupported } from './wording';

const LEFTOVERS = ['largest_remainder', 'largest_weight', 'first'] as const;
const digits = MAX_PRECISION;

const isConstant = ({ stored }: Term): boolean => stored.op === 'constant';
const isOne = (x: Term): boolean => isConstant(x) && BigInt(x.stored.value as bigint) === 1n;
const versusZero = (rule: string, x: Node): Node => test(rule, x, constant(x.type, 0n));
const orElse = (a: Node, b: Node): Node =>
  a.canBeNull ? new Node('coalesce', a.type, { a, b }) : a;
const choose = (a: Node, b: Node, c: Node): Node => new Node('choose', b.type, { a, b, c });
const product = (a: Node, b: Node, c?: Node): Node =>
  new Node('scale', 'i128', { a, b, c, digits, rounding: c && 'toward_zero' });
const decimals = (rule: string, a: Node, b: Node): Node =>
  new Node('decimal', 'i128', { rule, a, b, shift: 0, digits });

/** `x` with the sign that `units` has. As a decimal it is negated in a narrow loop. */
const signedAs = (units: Node, x: Node): Node =>
  choose(versusZero('lt', units), decimals('sub', constant('i128', 0n), x), x);

/** `x`, which fails where `holds` is false, or is null although `x` is not. */
function ensuring(call: Invocation, x: Term, holds: Node, message: string): Node {
  const blame = call.blame([x], domainWords(message));
  return new Node('ensure', x.stored.type, { a: x.stored, b: holds, blame });
}

/** Fails the rows where `holds` is false, with no value to show. */
const ensuringRow = (call: Invocation, holds: Node, message: string): Node =>
  new Node('ensure', 'u8', { a: holds, b: holds, blame: call.blame([], domainWords(message)) });

/** The checks that `x` is the same as in the first row of its `group`. */
function sameInGroup(call: Invocation, group: Window, x: Term, noun: string): Node[] {
  if (isConstant(x)) return [];
  const message = `The ${noun} of allocate differs from that in the first row of its group`;
  const isFirst = (y: Term): Node =>
    test('eq', y.stored, windowNode({ ...group, total: firstOrLast(call, 'first', y).stored }));
  const ofValue = ensuring(call, x, isFirst(x), message);
  if (!x.node.canBeNull) return [ofValue];
  return [ensuringRow(call, isFirst(term('bool', isAbsent(x.stored), false)), message), ofValue];
}

function checksOfWeight(call: Invocation, weight: Exact): Node[] {
  const { stored } = weight;
  const ofSign = ensuring(
    call,
    weight,
    versusZero('ge', stored),
    'A weight of allocate is negative',
  );
  if (!stored.canBeNull) return [ofSign];
  return [ensuringRow(call, isPresent(stored), 'A weight of allocate is null'), ofSign];
}

function checksOfUnit(call: Invocation, group: Window, unit: Exact): Node[] {
  const { stored } = unit;
  if (isConstant(unit)) {
    if ((stored.value as bigint) > 0n) return [];
    throw rangeError(`${call.name}: unit must be positive`);
  }
  return [
    ensuringRow(call, isPresent(stored), 'The unit of allocate is null'),
    ensuring(call, unit, versusZero('gt', stored), 'The unit of allocate is not positive'),
    ...sameInGroup(call, group, unit, 'unit'),
  ];
}

function toExact(call: Invocation, operand: Term, beside?: Term): Exact {
  const takesType = beside && isInteger(beside.type) && !hasText(operand);
  const x = takesType ? settle(call, operand, beside.type) : alone(call, operand, true);
  const advice = operand.type === 'literal' ? "; write a fraction as text, such as '0.01'" : '';
  if (!isExact(x.type)) throw unsupported(call, x.type, `integers and decimals${advice}`);
  return exact(call, x);
}

/** The amount as a whole number of units, and the checks that it is one. */
function unitsIn(call: Invocation, amount: Exact, unit: Exact): [Term, Node[]] {
  if (isOne(unit) && unit.scale === amount.scale && amount.bound <= digits) return [amount, []];
  const isWhole = versusZero('eq', aligned(call, 'mod', amount, unit).node);
  const check = ensuring(
    call,
    amount,
    isWhole,
    'The amount of allocate is no multiple of its unit',
  );
  const units = scaled(call, 'allocation', [amount, undefined, unit], {
    scale: 0,
    rounding: 'toward_zero',
  });
  return [units, [check, units.node]];
}

/** A row's part of `size` units, when it has the weight `stored` out of `whole`, which is positive. */
function shareOf(
  call: Invocation,
  keys: readonly Node[],
  [size, weight, whole]: [size: Term, weight: Term, whole: Node],
  leftover: (typeof LEFTOVERS)[number],
): Node {
  const part = converted(weight.stored, 'i128');
  // A share is no larger than the amount, and so often takes half the memory of an i128.
  const narrow: ElementType = 10 ** size.bound < Number(FACTS.u64.max) ? 'u64' : 'i128';
  const base = converted(product(size.node, part, whole), narrow);
  const wide = converted(base, 'i128');
  const rankedBy = {
    largest_remainder: () =>
      remainderOf([size.node, part], [wide, whole], size.bound + weight.bound),
    largest_weight: () => weight.stored,
    first: () => versusZero('gt', weight.stored),
  }[leftover]();

  const round = { keys, checks: [base], followsAtOnce: true };
  const given = windowNode({ ...round, total: sum(call, term(narrow, base, false, 0)).node });
  const rank = converted(windowNode({ ...round, rankedBy }), 'i128');
  const getsMore = test('lt', rank, decimals('sub', size.node, given));
  return decimals('add', wide, converted(getsMore, 'i128'));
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
  const amount = toExact(call, given, givenUnit);
  const [weight, unit] = [toExact(call, givenWeight), toExact(call, givenUnit, amount)];
  const group = { keys, beside: [amount.stored, unit.stored] };
  const ofRow = [
    ...checksOfWeight(call, weight),
    ...sameInGroup(call, group, amount, 'amount'),
    ...checksOfUnit(call, group, unit),
  ];
  const [units, ofUnits] = unitsIn(call, amount, unit);
  const stored = weight.type === 'u128' ? weight.node : weight.stored;
  const part = term(stored.type, stored, false, weight.bound);
  const whole = windowNode({ keys, total: sum(call, part).node, checks: [...ofRow, ...ofUnits] });

  // Weights that are all zero, or whose sum does not fit, fail a row only when it uses its share.
  const hasWeight = versusZero('gt', whole);
  const isSound = whole.blame ? new Node('or_null', 'u8', { a: hasWeight }) : hasWeight;
  const divisor = choose(isSound, whole, constant('i128', 1n));
  const magnitude = signedAs(units.node, orElse(units.node, constant('i128', 0n)));
  const size = term(
    'i128',
    whole.blame ? choose(isSound, magnitude, constant('i128', 0n)) : magnitude,
    false,
    units.bound,
  );
  const share = shareOf(call, keys, [size, part, divisor], leftover);

  const isShared = test('bit_or', hasWeight, versusZero('eq', units.node));
  const message = 'The weights of allocate are all zero, and its amount is not';
  const check = ensuring(call, amount, isShared, message);
  const signed = signedAs(units.node, share);
  const count = choose(isAbsent(check), check.canBeNull ? units.node : signed, signed);
  return inUnits(
    call,
    term(decimalOf(digits, 0), count, amount.nullable, units.bound),
    amount,
    unit,
  );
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
  const { nullable } = count;
  const { node } = isLastPlace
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
