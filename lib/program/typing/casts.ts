// Conversions. As in the eager `cast`, a value that does not fit is a domain error.

import { expected, toChoice, typeError } from '../../core/arguments';
import { isDecimalType, MAX_PRECISION, type DecimalType } from '../../core/decimal-type';
import { ELEMENT_TYPES, FACTS, isElementType, type ElementType } from '../../core/element-types';
import { ROUNDINGS, type Rounding } from '../../core/operations';
import {
  after,
  constant,
  converted,
  Node,
  nullOf,
  term,
  test,
  type Invocation,
  type Term,
} from '../terms';
import {
  elementTypeOf,
  isDecimal,
  isElement,
  isFloat,
  isInteger,
  isTime,
  sameType,
  scaleOf,
  type ValueType,
} from '../../core/value-types';
import { timeType, timeTypeOf } from '../../core/time-type';
import { alone, settle } from './literals';
import { isDuration } from './time';
import { amongTimes, roundedTo } from './time-casts';
import { castWords } from './wording';

/** Reads another library's type object, such as Arrow's. It gives undefined for any other value. */
type TypeReader = (what: string, value: unknown) => ValueType | undefined;

let readForeignType: TypeReader | undefined;

/** Lets `cast` and `lit` accept another library's types. The Arrow module calls this when it loads. */
export function acceptTypes(read: TypeReader): void {
  readForeignType = read;
}

export function toValueType(what: string, value: unknown): ValueType {
  if (isElementType(value) || isDecimalType(value) || value === 'bool') return value;
  const type = timeTypeOf(value) ?? readForeignType?.(what, value);
  if (type) return type;
  const names = ELEMENT_TYPES.map((name) => `'${name}'`).join(', ');
  const made = 'decimal(precision, scale), timestamp(unit, zone) or duration(unit)';
  throw expected(what, `one of ${names}, 'bool', 'date', ${made}`, value);
}

/** Converts `value`, which was computed from `x`, to the integer type `to`. An error shows `x`. */
function narrowed(call: Invocation, x: Term, value: Node, to: ValueType): Node {
  const element = elementTypeOf(to);
  const [from, own] = [FACTS[value.type], FACTS[element]];
  if (own.min <= from.min && own.max >= from.max) return converted(value, element);
  const blame = call.blame([x], castWords(x.type, to, true));
  if (value === x.node) return converted(value, element, blame);
  const limit = (rule: string, n: bigint): Node => test(rule, value, constant(value.type, n));
  const fits = test(
    'bit_and',
    limit('ge', own.min),
    limit('le', own.max < from.max ? own.max : from.max),
  );
  return after(
    new Node('ensure', x.node.type, { a: x.node, b: fits, blame }),
    converted(value, element),
  );
}

function toDecimal(call: Invocation, x: Term, type: DecimalType, rounding?: Rounding): Term {
  const [shift, digits] = [type.scale - scaleOf(x.type), type.precision];
  const blame = call.blame([x], castWords(x.type, type));
  if (isFloat(x.type)) {
    const node = new Node('float_to_decimal', 'i128', {
      a: x.node,
      shift,
      digits,
      rounding,
      blame,
    });
    return term(type, node, x.nullable, digits);
  }
  const a = converted(
    x.node,
    'i128',
    x.type === 'u128' ? call.blame([x], castWords(x.type, type, true)) : undefined,
  );
  return term(
    type,
    new Node('scale', 'i128', { a, shift, digits, rounding, blame }),
    x.nullable,
    digits,
  );
}

function fromDecimal(call: Invocation, x: Term, to: ElementType, rounding?: Rounding): Node {
  const [a, shift] = [x.node, scaleOf(x.type)];
  const blame = call.blame([x], castWords(x.type, to));
  if (isFloat(to)) return new Node('decimal_to_float', to, { a, shift, blame });
  if (shift === 0) return narrowed(call, x, a, to);
  const whole = new Node('scale', 'i128', {
    a,
    shift: -shift,
    digits: MAX_PRECISION,
    rounding,
    blame,
  });
  return narrowed(call, x, whole, to);
}

function amongElements(call: Invocation, x: Term, to: ElementType, rounding?: Rounding): Node {
  const [from, own] = [FACTS[x.node.type], FACTS[to]];
  if (rounding && from.float && !own.float) {
    const rule = `convert_rounded_to_${to}`;
    return new Node('apply', to, { rule, a: x.node, rounding, blame: call.blame([x]) });
  }
  const isSafe =
    to === 'f64' || (!from.float && !own.float && own.min <= from.min && own.max >= from.max);
  return converted(x.node, to, isSafe || x.node.type === to ? undefined : call.blame([x]));
}

/** Converts a number to a condition. Any value but 0 and 1 fails. */
function toCondition(call: Invocation, x: Term): Node {
  const { node, type } = x;
  const is = (n: number): Node =>
    test(
      'eq',
      node,
      constant(node.type, isFloat(type) ? n : BigInt(n) * 10n ** BigInt(scaleOf(type))),
    );
  const one = is(1);
  const blame = call.blame([x], (_, [value]) => {
    const kind = Number(value) > 0 && Number(value) < 1 ? Infinity : 0;
    return castWords(type, 'bool')(kind, [value]);
  });
  return after(
    new Node('ensure', node.type, { a: node, b: test('bit_or', is(0), one), blame }),
    one,
  );
}

function withTime(call: Invocation, x: Term, to: ValueType, rounding?: Rounding): Node {
  const from = x.type;
  if (isTime(from) && isTime(to) && isDuration(from) === isDuration(to)) {
    return narrowed(call, x, amongTimes(call, x, to, rounding), to);
  }
  if (isInteger(from) && isTime(to) && to.kind === 'date' && to.unit === 'ms') {
    const count = converted(narrowed(call, x, x.node, to), 'i128');
    return narrowed(call, x, roundedTo(call, x, [count, 'ms'], to, rounding), to);
  }
  if (isInteger(from) || isInteger(to)) return narrowed(call, x, x.node, to);
  throw typeError(`${call.name}: there is no conversion from ${String(from)} to ${String(to)}`);
}

export function cast(call: Invocation, operand: Term, to: ValueType, given?: unknown): Term {
  const rounding =
    given === undefined ? undefined : toChoice(`${call.name}: rounding`, given, ROUNDINGS);
  if (isFloat(to) && rounding && rounding !== 'half_to_even') {
    throw typeError(`${call.name}: to ${to} there is only half_to_even rounding`);
  }
  if (operand.type === 'unknown') return nullOf(to);
  let x = alone(call, operand, true);
  // A Date is an instant, which any zone can show.
  if (isTime(x.type) && isTime(to) && to.zone) {
    x = settle(call, operand, timeType('timestamp', 'ms', to.zone));
  }
  if (x.type === 'string' || to === 'string') {
    throw typeError(`${call.name}: strings are not converted; column(strings, type) reads numbers`);
  }
  if (sameType(x.type, to) && !isDecimal(to)) return { ...x, type: to };
  if (isTime(x.type) || isTime(to)) return term(to, withTime(call, x, to, rounding), x.nullable);
  if (isDecimal(to)) return toDecimal(call, x, to, rounding);
  if (!isElement(to)) return term(to, toCondition(call, x), x.nullable);
  const convert = isDecimal(x.type) ? fromDecimal : amongElements;
  return term(to, convert(call, x, to, rounding), x.nullable);
}
