// The declarations of an expression's methods.

import type { FloatType, IntegerType, SignedType, UnsignedType } from '../core/element-types';
import type { Rounding } from '../core/operations';
import type {
  Beside,
  Common,
  Comparable,
  Computed,
  Condition,
  DecimalOperand,
  DurationOperand,
  ExactKind,
  ExactLiteral,
  Fraction,
  IfTyped,
  InstantOperand,
  Kind,
  KindNamed,
  KindOf,
  Like,
  ListedNumber,
  LiteralKind,
  NoFraction,
  Nulls,
  NullsOf,
  NullsOfBoth,
  NumberLiteral,
  NumberOf,
  NumericKind,
  Of,
  Own,
  Same,
  TimeKind,
  TypeName,
  UnstatedNulls,
} from './kinds';
import type { MethodTable } from './table-methods';
import type { CalendarField, Period } from './typing/time-calendar';

/** The scale of a decimal result, and how it is rounded to that. */
export interface ScaleOptions {
  scale: number;
  rounding: Rounding;
}

type Key = Of<Exclude<Kind, FloatType>>;

export interface RunningOptions {
  /** Each key, or each combination of a list of keys, has a running value of its own. */
  by?: Key | readonly Key[];
}

export interface AllocateOptions<Unit> {
  /** The rows with one key, or one combination of a list of keys, share one amount. Otherwise all do. */
  by?: Key | readonly Key[];
  /** Every share is a multiple of this positive literal or expression. */
  unit: Unit;
  /** Which rows get the units that rounding leaves over. The default is `'largest_remainder'`. */
  leftover?: 'largest_remainder' | 'largest_weight' | 'first';
}

/** An IANA name, an offset, or a column of those. With none, a timestamp is taken in its type's zone. */
type TimeZone = string | Of<'string' | 'text literal'>;

/** The kind of a result that the table of operations gives as `R`. `'T'` is that of the operands. */
type Gives<R, Types, T> = R extends 'T'
  ? [Types, T] extends [FloatType, LiteralKind]
    ? IfTyped<T, 'f64'>
    : Computed<T>
  : R;

type UnaryMethod<T, N, Types, R> = (this: NumberOf<Types>) => Expression<Gives<R, Types, T>, N>;

type BinaryMethod<T, N, Types, R> = <B extends Same<T, Types>>(
  this: NumberOf<Types>,
  b: Beside<Types extends FloatType ? T : never, B>,
) => Expression<Gives<R, Types, T | KindOf<B>>, N | NullsOf<B>>;

type TernaryMethod<T, N, Types, R> = <B extends Same<T, Types>, C extends Same<T, Types>>(
  this: NumberOf<Types>,
  b: Beside<T, B>,
  c: Beside<T, C>,
) => Expression<Gives<R, Types, T | KindOf<B | C>>, N | NullsOf<B | C>>;

type CountedMethod<T, N, Types, Count> = <B extends Same<Count>>(
  this: NumberOf<Types>,
  b: NoFraction<B>,
) => Expression<Gives<'T', Types, T>, N | NullsOf<B>>;

interface Shapes<T, N, Types, Last> {
  Unary: UnaryMethod<T, N, Types, Last>;
  Binary: BinaryMethod<T, N, Types, Last>;
  Ternary: TernaryMethod<T, N, Types, Last>;
  Counted: CountedMethod<T, N, Types, Last>;
}

/** The element-wise operations as methods. The expression itself is `a`. */
type TableMethods<T, N> = {
  readonly [K in keyof MethodTable]: Shapes<
    T,
    N,
    MethodTable[K][1],
    MethodTable[K][2]
  >[MethodTable[K][0]];
};

type PolicyMethods<T, N> = Of<T, N> &
  Readonly<
    Record<'add' | 'sub' | 'mul' | 'div' | 'mod', BinaryMethod<T, N, IntegerType, 'T'>> &
      Record<'shl' | 'shr', BinaryMethod<T, N, UnsignedType, 'T'>>
  >;

type Numeric = Of<NumericKind | 'duration'>;
type Exact = Of<ExactKind | ExactLiteral>;
type Ordered = Of<Exclude<Kind, 'string'>>;
/** A receiver that needs no `{ scale, rounding }`. The compiler shows the text for one that does. */
type Unscaled<T, Also = never> = T extends 'decimal' | 'text literal'
  ? 'a decimal needs { scale, rounding } here'
  : Of<IntegerType | FloatType | NumberLiteral | Fraction | Also>;
type Result<T, N, B> = Expression<Computed<T | KindOf<B>>, N | NullsOf<B>>;
type Test<N, B> = Expression<'bool', N | NullsOf<B>>;
type Total<T, N> = Expression<T, N | 'null if no rows'>;

type Addend<T> = T extends TimeKind
  ? DurationOperand | (T extends 'duration' ? InstantOperand : never)
  : Like<T>;
type Subtrahend<T> = T extends 'instant' ? InstantOperand | Of<'duration'> : Like<T>;
type Factor<T> = T extends 'duration'
  ? Same<IntegerType>
  : T extends IntegerType
    ? Like<T> | Of<'duration'>
    : Like<T>;
type Divisor<T> = T extends 'duration' ? Same<IntegerType> : Same<T>;

type Sum<T> = IfTyped<T, 'instant' extends T ? 'instant' : Computed<T>>;
type Difference<T, B> = IfTyped<
  T,
  T extends 'instant'
    ? B extends Of<'duration'> | `${'' | '-'}P${string}`
      ? T
      : 'duration'
    : Computed<T | KindOf<B>>
>;

/**
 * A value for each row, or a total of them, to be computed when the formula runs. `T` is its kind,
 * and `N` says when it can be null. With no `N`, it stands for an expression that may or may not be.
 */
export interface Expression<T = Kind, N = UnstatedNulls<T>> extends Of<T, N>, TableMethods<T, N> {
  add<B extends Addend<T>>(
    this: Of<NumericKind | TimeKind>,
    b: Beside<T, B>,
  ): Expression<Sum<T | KindOf<B>>, N | NullsOf<B>>;
  sub<B extends Subtrahend<T>>(
    this: Of<NumericKind | TimeKind>,
    b: Beside<T, B>,
  ): Expression<Difference<T, B>, N | NullsOf<B>>;
  /** The product, rounded once to a decimal. */
  mul<B extends DecimalOperand>(
    this: Exact,
    b: NoFraction<B>,
    options: ScaleOptions,
  ): Result<'decimal', N, B>;
  /** A product of decimals is exact: their scales add. */
  mul<B extends Factor<T>>(this: Numeric, b: Beside<T, B>): Result<T, N, B>;
  /** The quotient, rounded once to a decimal. */
  div<B extends DecimalOperand>(
    this: Exact,
    b: NoFraction<B>,
    options: ScaleOptions,
  ): Result<'decimal', N, B>;
  /** Integers round toward zero. Decimals need `{ scale, rounding }`. */
  div<B extends Divisor<T>>(this: Unscaled<T, 'duration'>, b: Beside<T, B>): Result<T, N, B>;
  /** The remainder, with the sign of this value. */
  mod<B extends Like<T>>(this: Exact, b: NoFraction<B>): Result<T, N, B>;
  /** `this * b / c`, rounded once. Only the result must fit. */
  mulDiv<B extends DecimalOperand, C extends DecimalOperand>(
    this: Exact,
    b: NoFraction<B>,
    c: NoFraction<C>,
    options: ScaleOptions,
  ): Expression<'decimal', N | NullsOf<B | C>>;
  mulDiv<B extends Same<T, IntegerType>, C extends Same<T, IntegerType>>(
    this: Of<IntegerType | NumberLiteral>,
    b: NoFraction<B>,
    c: NoFraction<C>,
    options?: { rounding?: Rounding },
  ): Result<T, N, B | C>;
  neg(
    this: Of<SignedType | FloatType | 'decimal' | 'duration' | LiteralKind>,
  ): Expression<Own<T>, N>;
  abs(this: Numeric): Expression<Own<T>, N>;
  /** A float rounded to nearest, halves away from zero. */
  round(this: NumberOf<FloatType>): Expression<Gives<'T', FloatType, T>, N>;
  /** A decimal with `scale` digits after the point. A scale of -2 rounds to hundreds. */
  round(this: Exact, scale: number, rounding: Rounding): Expression<'decimal', N>;
  /** A multiple of `unit`, which must be positive. A decimal result has the scale of `unit`. */
  roundTo<B extends Like<T>>(this: Exact, unit: NoFraction<B>, rounding: Rounding): Result<T, N, B>;
  /** Integer arithmetic that clamps to the limits of the type. */
  readonly saturating: PolicyMethods<T, N>;
  /** Integer arithmetic that keeps the low bits. */
  readonly wrapping: PolicyMethods<T, N>;

  /** Fails for a value that does not fit, and for one that would lose a digit unless `rounding` is given. */
  cast<To extends TypeName>(
    this: Ordered,
    type: To,
    options?: { rounding?: Rounding },
  ): Expression<KindNamed<To>, N>;

  eq<B extends Comparable<T>>(b: Beside<T, B>): Test<N, B>;
  ne<B extends Comparable<T>>(b: Beside<T, B>): Test<N, B>;
  lt<B extends Comparable<T>>(this: Ordered, b: Beside<T, B>): Test<N, B>;
  le<B extends Comparable<T>>(this: Ordered, b: Beside<T, B>): Test<N, B>;
  gt<B extends Comparable<T>>(this: Ordered, b: Beside<T, B>): Test<N, B>;
  ge<B extends Comparable<T>>(this: Ordered, b: Beside<T, B>): Test<N, B>;
  /** Both ends are included. */
  between<B extends Comparable<T>, C extends Comparable<T>>(
    this: Ordered,
    low: Beside<T, B>,
    high: Beside<T, C>,
  ): Test<N, B | C>;
  isIn<B extends Extract<Like<T>, number> = Extract<Like<T>, number>>(
    values: Iterable<Exclude<Like<T>, Of | number> | ListedNumber<T, B>> & object,
  ): Test<N, never>;
  /** The smaller of the two. Where one is null, it is the other. */
  least<B extends Like<T>>(
    this: Of<NumericKind | TimeKind>,
    b: Beside<T, B>,
  ): Expression<Computed<T | KindOf<B>>, NullsOfBoth<NullsOf<B>, N>>;
  /** The larger of the two. Where one is null, it is the other. */
  greatest<B extends Like<T>>(
    this: Of<NumericKind | TimeKind>,
    b: Beside<T, B>,
  ): Expression<Computed<T | KindOf<B>>, NullsOfBoth<NullsOf<B>, N>>;

  /** True where both are. In a row where this is false, `b` cannot fail. */
  and<B extends Condition>(this: Condition, b: B): Test<N, B>;
  /** True where either is. In a row where this is true, `b` cannot fail. */
  or<B extends Condition>(this: Condition, b: B): Test<N, B>;
  not(this: Condition): Test<N, never>;

  isNull(): Expression<'bool', never>;
  /** This value, or `b` where it is null. */
  coalesce<B extends Like<T>>(
    b: Beside<T, B>,
  ): Expression<Own<Common<T | KindOf<B>>, 'string'>, NullsOfBoth<NullsOf<B>, N>>;
  /** Null wherever anything inside this expression fails. */
  orNull(): Expression<Own<T, 'string'>, Nulls>;

  /** This value, or a DomainError if it is outside the limits. A limit of null is no limit. */
  checkBounds<B extends Comparable<T> | null, C extends Comparable<T> | null>(
    this: Ordered,
    min: Beside<T, B>,
    max: Beside<T, C>,
  ): Expression<Own<T>, N>;
  /**
   * This value, or a DomainError with the message if the condition is false. A null condition fails
   * too, unless this value is null.
   */
  ensure(condition: Condition, message: string): Expression<Own<T, 'string'>, N>;
  /** This value, which is then never null. A null is a DomainError, with the message if there is one. */
  required(message?: string): Expression<Own<T, 'string'>, never>;

  /** The date on which its day, week (from Monday), month, quarter or year starts, or the timestamp of its hour or minute. */
  truncate<Z extends TimeZone = never>(
    this: Of<'instant'>,
    period: Period,
    options?: { timeZone?: Z },
  ): Expression<'instant', N | NullsOf<Z>>;
  /** A field of the calendar or the clock. Months count from 1, and Monday is weekday 1. */
  extract<Z extends TimeZone = never>(
    this: Of<'instant'>,
    field: CalendarField,
    options?: { timeZone?: Z },
  ): Expression<'i32', N | NullsOf<Z>>;

  /** The running sum over the rows that are kept. A null adds nothing, and stays null. */
  cumsum(this: Numeric, options?: RunningOptions): Expression<Own<T>, N>;
  /** The value in the row that was kept before this one, and null in the first. */
  previous(options?: RunningOptions): Expression<Own<T, 'string'>, Nulls>;
  /** Each row's share of this amount, in proportion to `weight`. A group's shares add up to it exactly. */
  allocate<W extends Exact | string | number | bigint, U extends Like<T>>(
    this: Exact,
    weight: NoFraction<W>,
    options: AllocateOptions<NoFraction<U>>,
  ): Expression<Computed<T | KindOf<U>>, N>;

  /** Exact for integers, which give an `i128`, and for decimals. */
  sum(this: Numeric): Total<Summed<Own<T>>, N>;
  min(this: Ordered): Total<Own<T>, N>;
  max(this: Ordered): Total<Own<T>, N>;
  mean(this: Exact, options: ScaleOptions): Total<'decimal', N>;
  /** Decimals need `{ scale, rounding }`. */
  mean(this: Unscaled<T>): Total<'f64', N>;
  /** The number of values that are not null. */
  count(): Expression<'i64', never>;
  /** The number of different values that are not null. */
  countDistinct(): Expression<'i64', never>;
  /** The first value that is not null, in the table's order. */
  first(): Total<Own<T, 'string'>, N>;
  /** The last value that is not null, in the table's order. */
  last(): Total<Own<T, 'string'>, N>;
  /** In each row, this total of the rows that share its keys, or with no keys of all the rows. */
  over(...keys: Key[]): Expression<T, Exclude<N, 'null if no rows'>>;
}

type Summed<T> = IfTyped<T, T extends IntegerType ? 'i128' : T>;
