// The declarations of the eager operations on times. They join those on decimals, in decimal-types.ts.

import type { TimeArray } from '../columns/time-array';
import type { IntegerType } from '../core/element-types';
import type { Scalar } from '../core/scalars';
import type { TimeKind, TimeTypeName } from '../core/time-type';
import type { NumberArray, TimeColumn } from '../runtime/arrays';
import type { DeviceArray } from '../runtime/device-array';

export type Durations = TimeColumn<'duration'>;
type Instants = TimeColumn<'date' | 'timestamp'>;
type DurationText = `${'' | '-'}P${string}`;
type Factor = NumberArray<IntegerType> | Scalar;

export type TimeOperand = TimeColumn | Date | bigint;

/** On the device if any of the operands is. */
export type PlacedTimes<Operands, K extends TimeKind> = [
  Extract<Operands, { download: unknown }>,
] extends [never]
  ? TimeArray<K>
  : DeviceArray<TimeTypeName<K>>;

type Alike =
  | [Instants, Instants | Date | string]
  | [Date | string, Instants]
  | [Durations, Durations | string | Scalar]
  | [string | Scalar, Durations];

/** By operation: the pairs of operands that it takes, of which one at least is a column of times. */
export interface TimePairs {
  add:
    | [Instants, Durations | string]
    | [Durations, TimeColumn | Date | string | Scalar]
    | [Date | string | Scalar, Durations]
    | [string, Instants];
  sub: Alike | [Instants | Date, Durations];
  mul: [Durations, Factor] | [Factor, Durations];
  div: [Durations, Factor];
  compare: Alike;
}

/** The arguments `A` and `B`, if they are one of the `Pairs`. */
export type WithTimes<Pairs, A, B, O> = Pairs extends [infer First, infer Second]
  ? [a: A & First, b: B & Second, options?: O]
  : never;

/** What an operand of `add` or `sub` is. Text that the compiler cannot see may be either. */
type KindOfOperand<X> = X extends Durations | DurationText | Scalar
  ? 'duration'
  : string extends X
    ? 'duration' | 'timestamp'
    : 'timestamp';

/** The kind of time that an operation gives. */
export interface TimeResults<A, B> {
  add: 'timestamp' extends KindOfOperand<Exclude<A | B, string>>
    ? 'timestamp'
    : KindOfOperand<A | B>;
  sub: A extends Instants | Date
    ? { duration: 'timestamp'; timestamp: 'duration' }[KindOfOperand<B>]
    : B extends Durations
      ? KindOfOperand<A>
      : 'duration';
  mul: 'duration';
  div: 'duration';
}
