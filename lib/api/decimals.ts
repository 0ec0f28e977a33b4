// The eager functions on decimals, and comparisons across integer types. Each is a formula of one
// operation, so the two cannot disagree.

import {
  expected,
  expectedArray,
  rangeError,
  refuseExtra,
  toElementType,
  toOptions,
  typeError,
} from '../core/arguments';
import { formatDecimal } from '../text/decimal-text';
import { decimal, isDecimalType, MAX_PRECISION } from '../core/decimal-type';
import { TABLE, type Policy, type RowName } from '../core/operations';
import { isScalar } from '../core/scalars';
import { optionsOf, round } from '../program/typing/arithmetic';
import { cast } from '../program/typing/casts';
import { withinPrecision } from '../program/typing/decimals';
import { literal, powerOfTen } from '../program/typing/literals';
import { checkBounds } from '../program/typing/checks';
import { coalesce } from '../program/typing/logic';
import { cumsum, extreme, mean } from '../program/typing/totals';
import { converted, type Node, type Term } from '../program/terms';
import { isDecimal, scaleOf } from '../core/value-types';
import {
  asDecimals,
  decimalTypeOf,
  storedFacts,
  toColumn,
  type ColumnFacts,
} from '../runtime/columns';
import { setMask } from '../runtime/masks';
import { COMMON_OPTIONS, OPERAND_NAMES, toValidity, type CallOptions } from './call';
import { EagerCall, takesDecimals } from './formula/eager';
import { PLAIN } from './formula/plain';

const WITH_OUT = [...COMMON_OPTIONS, 'out'] as const;

class DecimalCall extends EagerCall {
  readonly operands: Term[];
  private onDevice = false;

  constructor(where: string, operands: unknown[], given: CallOptions) {
    super(where, PLAIN, given);
    const names = OPERAND_NAMES[operands.length - 1];
    let { validity } = given;
    this.operands = operands.map((value, i) => {
      if (isScalar(value) || typeof value === 'string') return literal(value);
      const facts = storedFacts(`${where}: ${names[i]}`, value);
      if (!facts)
        throw expectedArray(
          `${where}: ${names[i]}`,
          'a DecimalArray, a typed array, a DeviceArray or a literal',
          value,
        );
      this.onDevice ||= facts.jobQueue !== undefined;
      // One operand that is null is enough to make the row null.
      const hasNulls = toValidity(`${where}: validity`, validity, facts.length) !== undefined;
      const column = hasNulls ? { values: value, validity } : value;
      validity = undefined;
      return this.column(names[i], column);
    });
    if (this.operands.every(({ type }) => type === 'literal')) {
      throw typeError(`${where}: an operand must be an array`);
    }
  }

  /** The array that `out` names, and the result as that holds it. */
  private target(result: Term): [ColumnFacts, Node] {
    const [{ out }, what, { type }] = [this.options, `${this.where}: out`, result];
    if (!isDecimal(type)) return [toColumn(what, out, result.node.type), result.node];
    const own = decimalTypeOf(out);
    if (own?.scale !== type.scale)
      throw expected(what, `decimals of scale ${type.scale}`, own ? String(own) : out);
    const facts = storedFacts(what, out) as ColumnFacts;
    const fitting = withinPrecision(this.invocation, result, own);
    return [facts, converted(fitting, facts.type, this.invocation.blame([result]))];
  }

  /** With `checked`, it gives `{ values, validity }`. */
  async store(result: Term, checked = false): Promise<unknown> {
    const { formula, where, options: given } = this;
    const [out, node] = given.out === undefined ? [] : this.target(result);
    formula.store(undefined, result, checked, node);
    this.begin(out);
    if (out && out.length !== this.rows) {
      throw rangeError(`${where}: lengths differ (the operands ${this.rows}, out ${out.length})`);
    }
    const onDevice = out ? out.jobQueue !== undefined : this.onDevice;
    const outputs = formula.newOutputs(this.job, this.rows, onDevice, out);
    const [array, validity] = outputs.map(({ column }) => column.array);
    if (result.node.type === 'u8') setMask(array, result.type === 'bool');
    await this.execute(outputs);
    const values = given.out ?? (isDecimal(result.type) ? asDecimals(array, result.type) : array);
    return checked ? { values, validity } : values;
  }
}

export function hasExactForm(name: RowName, policy: Policy): boolean {
  return name === 'round' || takesDecimals(name, policy);
}

export function takesScale(name: RowName, policy: Policy): boolean {
  return takesDecimals(name, policy) && optionsOf(name).length > 0;
}

export function operateExactly(
  where: string,
  name: RowName,
  policy: Policy,
  args: unknown[],
): Promise<unknown> {
  const last = name === 'round' ? 3 : TABLE[name].operands.length;
  refuseExtra(where, args, last + 1);
  const given = toOptions(where, args[last], [...WITH_OUT, ...optionsOf(name)]);
  const call = new DecimalCall(
    where,
    TABLE[name].operands.map((_, i) => args[i]),
    given,
  );
  const { invocation, operands } = call;
  if (name === 'round') return call.store(round(invocation, operands[0], args[1], args[2]));
  return call.store(call.operate(name, policy, operands, given), policy === 'checked');
}

export function castDecimals(a: unknown, type: unknown, options: unknown): Promise<unknown> {
  const given = toOptions('cast', options, [...WITH_OUT, 'rounding']);
  const call = new DecimalCall('cast', [a], given);
  const to = isDecimalType(type) ? type : toElementType('cast: the type', type);
  return call.store(cast(call.invocation, call.operands[0], to, given.rounding));
}

export async function checkDecimals(
  a: unknown,
  bounds: unknown,
  options: unknown,
): Promise<unknown> {
  const call = new DecimalCall(
    'checkBounds',
    [a],
    toOptions('checkBounds', options, COMMON_OPTIONS),
  );
  const isLimit = (limit: unknown): limit is string | number =>
    isScalar(limit) || typeof limit === 'string';
  if (!Array.isArray(bounds) || bounds.length !== 2 || !isLimit(bounds[0]) || !isLimit(bounds[1])) {
    throw expected('checkBounds: bounds', '[min, max]', bounds);
  }
  const { node } = checkBounds(
    call.invocation,
    call.operands[0],
    literal(bounds[0]),
    literal(bounds[1]),
  );
  call.formula.lowering.sink('check', node);
  call.begin();
  await call.execute([]);
  return a;
}

export function cumsumDecimals(a: unknown, given: CallOptions): Promise<unknown> {
  const call = new DecimalCall('cumsum', [a], given);
  const {
    invocation,
    operands: [x],
  } = call;
  return call.store(cumsum(invocation, x.nullable ? coalesce(invocation, x, literal(0)) : x));
}

export async function sumDecimals(
  name: 'sum' | 'dot',
  operands: unknown[],
  options: unknown,
): Promise<string> {
  const given = toOptions(name, options, [...COMMON_OPTIONS, 'type', ...optionsOf(name)]);
  const call = new DecimalCall(name, operands, given);
  const scalar = call.operands.findIndex(({ type }) => type === 'literal');
  if (scalar >= 0)
    throw expected(`${name}: ${OPERAND_NAMES[1][scalar]}`, 'an array', operands[scalar]);
  const { scale, start } = call.decimalSum(call.operands, given);
  const type = given.type ?? decimal(MAX_PRECISION, scale);
  if (!isDecimalType(type) || type.scale !== scale) {
    throw expected(
      `${name}: type`,
      `a decimal type of scale ${scale}`,
      isDecimalType(type) ? String(type) : type,
    );
  }
  const total = await start();
  const [text, max] = [formatDecimal(total, type.scale), powerOfTen(type.precision) - 1n];
  call.judge(total, -max, max, String(type), text);
  return text;
}

export async function decimalStatistic(
  name: 'mean' | 'min' | 'max',
  a: unknown,
  options: unknown,
): Promise<string | null> {
  const given = toOptions(name, options, [...COMMON_OPTIONS, ...optionsOf(name)]);
  const call = new DecimalCall(name, [a], given);
  const {
    invocation,
    operands: [x],
  } = call;
  const { scale, rounding } = given;
  const total =
    name === 'mean' ? mean(invocation, x, { scale, rounding }) : extreme(invocation, name, x);
  const element = await call.total(total);
  return element === null ? null : formatDecimal(BigInt(element), scaleOf(total.type));
}
