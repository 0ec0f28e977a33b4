// The reductions of integers and floats, once their operands are in a program. Arrays and Arrow
// vectors share them.

import { toChoice, typeError } from '../core/arguments';
import { FACTS, FLOATS, INTEGERS, type ElementType } from '../core/element-types';
import { failureAt, outOfRange } from '../core/failures';
import { readElement } from '../core/scalars';
import { TotalState } from '../program/format';
import type { ValueId } from '../program/program';
import { exactTotal, type TotalColumn } from '../runtime/execution';
import type { Call } from './call';

export interface Folding {
  call: Pick<Call, 'program' | 'job' | 'run'>;
  operands: ValueId[];
}

type Fold = 'sum' | 'exact_sum' | 'dot' | 'exact_dot' | 'mean' | 'min' | 'max';

/** One total for each of `types`. */
async function fold(
  { call, operands }: Folding,
  op: Fold,
  types: ElementType[],
): Promise<TotalColumn[]> {
  const { program } = call;
  const [a, b] = operands;
  for (const type of types) program.emit(op, type, { a, b });
  const operandTypes = operands.map((operand) => program.typeOf(operand));
  return (await call.run(operandTypes, (values) => values.join(' * '))).totals;
}

function valueOf(type: ElementType, total: TotalColumn): number | bigint | null {
  if (total.states?.[0] === TotalState.null) return null;
  return readElement(type, new Uint8Array(total.values));
}

/** Infinite if it is too large for its type. */
function floatOf(type: ElementType, total: TotalColumn): number {
  const state = total.states?.[0];
  if (state === TotalState.overflow) return Infinity;
  return state === TotalState.underflow ? -Infinity : Number(valueOf(type, total) ?? 0);
}

/** The type that a sum must fit, if any, from its `type` option. */
export function limitOf(
  name: string,
  [{ type }, other]: { type: ElementType }[],
  option: unknown,
): ElementType | undefined {
  if (other && other.type !== type)
    throw typeError(`${name}: types differ (left ${type}, right ${other.type})`);
  const { float } = FACTS[type];
  if (option === undefined) return float ? type : undefined;
  return toChoice<ElementType>(`${name}: type`, option, float ? FLOATS : INTEGERS);
}

export async function sumOf(
  name: 'sum' | 'dot',
  folding: Folding,
  limit: ElementType | undefined,
): Promise<number | bigint> {
  const { program, job } = folding.call;
  // A total is judged after the user's call has left the stack.
  if (limit) void job.site;
  let exact: number | bigint;
  if (limit && FACTS[limit].float) {
    // The second total is for the message, if the first does not fit.
    const [rounded, wide] = await fold(folding, name, [limit, 'f64']);
    const value = floatOf(limit, rounded);
    if (Number.isFinite(value)) return value;
    exact = floatOf('f64', wide);
  } else {
    exact = exactTotal(
      (await fold(folding, `exact_${name}`, [program.typeOf(folding.operands[0])]))[0],
    );
    if (!limit || (exact >= FACTS[limit].min && exact <= FACTS[limit].max)) return exact;
  }
  throw failureAt(job.site, {
    ...outOfRange(exact, `${limit} ${name}`),
    index: -1,
    note: `the total is ${exact}`,
  });
}

export async function statisticOf(
  name: 'mean' | 'min' | 'max',
  folding: Folding,
): Promise<number | bigint | null> {
  const type = name === 'mean' ? 'f64' : folding.call.program.typeOf(folding.operands[0]);
  return valueOf(type, (await fold(folding, name, [type]))[0]);
}
