import { refuseExtra, toOptions } from '../core/arguments';
import { FACTS } from '../core/element-types';
import { decimalTypeOf, toColumn, type Column, type DecimalColumn } from '../runtime/columns';
import { Call, COMMON_OPTIONS } from './call';
import type { PlacedDecimals } from './decimal-types';
import { decimals } from './late';
import type { OutOptions, TypeOf, Values } from './types';

/**
 * The running sums, in the operand's type. It fails at the first that does not fit. A null adds
 * nothing, and its slot gets the sum so far. Decimals have 38 digits.
 */
export function cumsum<A extends DecimalColumn>(
  a: A,
  options?: OutOptions<DecimalColumn>,
): Promise<PlacedDecimals<A>>;
export function cumsum<A extends Column, Out extends Column<TypeOf<A>> = never>(
  a: A,
  options?: OutOptions<Out>,
): Promise<Values<A, TypeOf<A>, NoInfer<Out>>>;
export async function cumsum(a: unknown, options?: unknown): Promise<unknown> {
  refuseExtra('cumsum', arguments, 2);
  const given = toOptions('cumsum', options, [...COMMON_OPTIONS, 'out']);
  if (decimalTypeOf(a)) return decimals().cumsumDecimals(a, given);
  const column = toColumn('cumsum: the operand', a);
  const { type } = column;
  const call = new Call('cumsum', [column], given, type);
  const { program } = call;
  let term = call.load(column);
  if (call.hasNulls) {
    const zero = program.constant(type, FACTS[type].float ? 0 : 0n);
    term = program.emit('coalesce', type, { a: term, b: zero });
  }
  const sums = call.store(program.emit('cumsum', type, { a: term }));
  await call.run([type, type], (operands) => operands.join(' + '));
  return sums;
}
