import { literal } from '../program/typing/literals';
import { coalesce } from '../program/typing/logic';
import * as totals from '../program/typing/totals';
import type { DecimalColumn, NumberArray } from '../runtime/arrays';
import type { PlacedDecimals } from './decimal-types';
import { eager } from './eager';
import { firstResult } from './planning';
import type { Durations, PlacedTimes } from './time-types';
import type { OutOptions, TypeOf, Values } from './types';

/**
 * The running sums, in the operand's type. It fails at the first that does not fit. A null adds
 * nothing, and its slot gets the sum so far. Decimals have 38 digits.
 */
export const cumsum: {
  <A extends DecimalColumn>(a: A, options?: OutOptions<DecimalColumn>): Promise<PlacedDecimals<A>>;
  <A extends Durations>(a: A, options?: OutOptions<Durations>): Promise<PlacedTimes<A, 'duration'>>;
  <A extends NumberArray, Out extends NumberArray<TypeOf<A>> = never>(
    a: A,
    options?: OutOptions<Out>,
  ): Promise<Values<A, TypeOf<A>, NoInfer<Out>>>;
} = eager({
  name: 'cumsum',
  operands: 1,
  options: [],
  takesOut: true,
  plan(planning) {
    const { call, adapter } = planning;
    const [x] = planning.operands;
    const fillsNulls = x.nullable && !adapter.hasOwnNulls;
    planning.store(totals.cumsum(call, fillsNulls ? coalesce(call, x, literal(0)) : x));
    return firstResult;
  },
});
