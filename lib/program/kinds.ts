// Tells the TypeScript compiler which operands go together, and what they give. It mirrors what
// lib/program/typing decides at run time, so that most mistakes in a formula do not compile.

import type { DecimalType } from '../core/decimal-type';
import type { ElementType, FloatType, IntegerType } from '../core/element-types';
import type { TimeTypeName } from '../core/time-type';

/** The literals that may be whole. A `'number literal'` has a value that the compiler cannot see. */
export type NumberLiteral = 'whole literal' | 'number literal' | 'bigint literal';
/** A literal such as `0.19`. It is a double, so it goes only with floats. */
export type Fraction = 'fractional number';
/** The literals that can go with an integer or a decimal. */
export type ExactLiteral = NumberLiteral | 'text literal';
export type LiteralKind = ExactLiteral | Fraction;
export type ExactKind = IntegerType | 'decimal';
export type NumericKind = ElementType | 'decimal' | LiteralKind;
export type TimeKind = 'instant' | 'duration';

/** What the compiler knows of an expression's type. */
export type Kind = NumericKind | TimeKind | 'bool' | 'string';

/**
 * The ways in which an expression can be null. A total of a column with no nulls has only
 * `'null if no rows'`, which cannot happen in a group. An expression that is never null has `never`.
 */
export type Nulls = 'null' | 'null if no rows';

/**
 * The nulls of a helper's parameter, such as `Expression<'decimal'>`, which accepts a column whether
 * or not that can be null. It is wider than `Nulls`, yet a union of the two keeps both, so a null
 * that comes from another operand is still known.
 */
export type UnstatedNulls<T> = string & { readonly [facts]?: T };

/** When two expressions, with the nulls `M` and `N`, can be null at once. */
export type NullsOfBoth<M, N> = M extends Nulls
  ? N extends Nulls
    ? M & N
    : N
  : N extends unknown
    ? M
    : never;

declare const facts: unique symbol;

/** An expression of one of the kinds `T`. */
export interface Of<T = Kind, N = unknown> {
  readonly [facts]: { kind: T; nulls: N };
}

export type Literal = number | bigint | string | boolean | Date;

export type KindOf<V> =
  V extends Of<infer T, unknown>
    ? T
    : V extends number
      ? `${V}` extends `${bigint}`
        ? 'whole literal'
        : `${V}` extends `${string}${'.' | 'e'}${string}`
          ? Fraction
          : 'number literal'
      : V extends bigint
        ? 'bigint literal'
        : V extends string
          ? 'text literal'
          : V extends boolean
            ? 'bool'
            : V extends Date
              ? 'instant'
              : never;

export type NullsOf<V> = V extends Of<unknown, infer N> ? N : V extends null ? Nulls : never;

/** The kind of a column whose type is not known, such as one read from a file. It allows anything. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Untyped = any;

/** `Then`, unless the kind `T` is `Untyped`. */
export type IfTyped<T, Then, Otherwise = Untyped> = 0 extends 1 & T ? Otherwise : Then;

/** The kind that a literal takes when no other operand gives it one. */
export type Own<T, Text = 'decimal'> = IfTyped<
  T,
  T extends 'text literal'
    ? Text
    : T extends 'number literal'
      ? 'i64' | 'f64'
      : T extends Fraction
        ? 'f64'
        : T extends LiteralKind
          ? 'i64'
          : T
>;

type Has<T, K> = [Extract<T, K>] extends [never] ? false : true;

/** The one kind that operands of the kinds `T` are brought to. Literals alone stay literals. */
export type Common<T> = IfTyped<
  T,
  Has<T, TimeKind | 'string'> extends true
    ? Extract<T, TimeKind | 'string'>
    : Has<T, 'decimal'> extends true
      ? 'decimal'
      : [T] extends [LiteralKind]
        ? Has<T, 'text literal'> extends true
          ? 'text literal'
          : Has<T, Fraction> extends true
            ? Fraction
            : T
        : Has<T, 'text literal'> extends true
          ? 'decimal'
          : Exclude<T, LiteralKind>
>;

/** The kind of the result of arithmetic on operands of the kinds `T`. */
export type Computed<T> = Own<Common<T>>;

export type Anything = Of | Literal;

/** An expression of one of the kinds `Types`, or a literal number that could take one of them. */
export type NumberOf<Types> = Of<
  Types | NumberLiteral | (Types extends FloatType ? Fraction : never)
>;

/** The compiler shows this text when it refuses a fraction. */
type FractionAdvice =
  "a fraction beside a decimal or an integer is written as text, such as '0.19'";

/** The advice if `V` is a fraction. Any other number is let through if it is an `Allowed`. */
export type AdviceOnFraction<V, Allowed = never> = V extends number
  ? KindOf<V> extends Fraction
    ? FractionAdvice
    : Extract<V, Allowed>
  : never;

/**
 * The operand `V`, unless it is a number such as `0.19`. The first member lets a generic `V` pass,
 * for which the compiler cannot decide the second.
 */
export type NoFraction<V> =
  (V & (object | string | bigint | boolean | null)) | AdviceOnFraction<V, number>;

/** The operand `V` of an operation on a `T`. Only a float, or a literal number, takes a fraction. */
export type Beside<T, V> =
  NoFraction<V> | (V & (T extends FloatType | NumberLiteral | Fraction ? number : never));

/** The numbers `V` in the list of `isIn` on a `T`, less the fractions if `T` takes none. */
export type ListedNumber<T, V> = T extends FloatType | NumberLiteral | Fraction
  ? V
  : AdviceOnFraction<V, number>;

/** The second operand of a `T` in an operation that takes only the element types `Types`. */
export type Same<T, Types = ElementType> = IfTyped<
  T,
  | NumberOf<T extends Fraction ? Types & FloatType : T extends LiteralKind ? Types : T>
  | number
  | bigint,
  Anything
>;

export type DecimalOperand =
  Of<ExactKind | Exclude<ExactLiteral, 'bigint literal'>> | string | number;
export type InstantOperand = Of<'instant' | 'text literal'> | Date | string;
export type DurationOperand = Of<'duration' | ExactLiteral> | string | number | bigint;

/** The operands that can be added to a `T`, or be the other branch beside one. */
export type Like<T> = IfTyped<
  T,
  T extends 'decimal'
    ? DecimalOperand
    : T extends IntegerType
      ? Of<T | 'decimal' | ExactLiteral> | string | number | bigint
      : T extends FloatType | Fraction
        ? Same<T>
        : T extends 'instant'
          ? InstantOperand
          : T extends 'duration'
            ? DurationOperand
            : T extends 'string'
              ? Of<'string' | 'text literal'> | string
              : T extends 'bool'
                ? Of<'bool'> | boolean
                : T extends 'text literal'
                  ? DecimalOperand | Of<'string' | TimeKind>
                  : Of<NumericKind | 'duration'> | string | number | bigint,
  Anything
>;

/** The operands that a `T` can be compared with. */
export type Comparable<T> = T extends IntegerType ? Like<T> | Of<IntegerType> : Like<T>;

/** A plain boolean is left out, because that is what `r.a === 1` gives. */
export type Condition = Of<'bool' | 'u8'>;

/** A type of another library. Arrow's have a `typeId`. */
export interface ForeignType {
  readonly typeId: number;
}

export type TypeName = ElementType | 'bool' | DecimalType | TimeTypeName | ForeignType;

/** lib/arrow adds a member for each of Arrow's types, with the kind that it stands for. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ForeignTypes {}

export type KindNamed<Name> = IfTyped<
  Name,
  Name extends TimeTypeName
    ? Name extends TimeTypeName<'duration'>
      ? 'duration'
      : 'instant'
    : Name extends string
      ? Name
      : Name extends DecimalType
        ? 'decimal'
        : {
            [K in keyof ForeignTypes]: Name extends ForeignTypes[K] ? K : never;
          }[keyof ForeignTypes]
>;
