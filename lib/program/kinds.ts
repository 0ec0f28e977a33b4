// The type rules of lib/program/typing again, for the compiler.

import type { DecimalType } from '../core/decimal-type';
import type { ElementType, FloatType, IntegerType } from '../core/element-types';

export type NumberLiteral = 'whole literal' | 'number literal' | 'bigint literal';
export type LiteralKind = NumberLiteral | 'text literal';
export type ExactKind = IntegerType | 'decimal';
export type NumericKind = ElementType | 'decimal' | LiteralKind;
export type TimeKind = 'instant' | 'duration';

/** What the compiler knows of an expression's type. */
export type Kind = NumericKind | TimeKind | 'bool' | 'string';

/**
 * When an expression can be null. A total of values that never are is `'null if no rows'`, which
 * cannot happen within a group. An expression that is never null has `never`.
 */
export type Nulls = 'null' | 'null if no rows';

declare const facts: unique symbol;

/** An expression of one of the kinds `T`. */
export interface Of<T = Kind, N = Nulls> {
  readonly [facts]: { kind: T; nulls: N };
}

export type Literal = number | bigint | string | boolean | Date;

export type KindOf<V> =
  V extends Of<infer T, unknown>
    ? T
    : V extends number
      ? `${V}` extends `${bigint}`
        ? 'whole literal'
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

export type IfTyped<T, Then, Otherwise = Untyped> = 0 extends 1 & T ? Otherwise : Then;

/** The kind that a literal has when it meets nothing else. */
export type Own<T, Text = 'decimal'> = IfTyped<
  T,
  T extends 'text literal'
    ? Text
    : T extends 'number literal'
      ? 'i64' | 'f64'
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
          : T
        : Has<T, 'text literal'> extends true
          ? 'decimal'
          : Exclude<T, LiteralKind>
>;

export type Computed<T> = Own<Common<T>>;

export type Anything = Of | Literal;

/** What goes with a `T` where nothing may be converted. */
export type Same<T, Types = ElementType> = IfTyped<
  T,
  T extends LiteralKind
    ? Of<Types | NumberLiteral> | number | bigint
    : Of<T | NumberLiteral> | number | bigint,
  Anything
>;

export type DecimalOperand =
  Of<ExactKind | Exclude<LiteralKind, 'bigint literal'>> | string | number;
export type InstantOperand = Of<'instant' | 'text literal'> | Date | string;
export type DurationOperand = Of<'duration' | LiteralKind> | string | number | bigint;

/** What can be added to a `T`, or stand in for it. */
export type Like<T> = IfTyped<
  T,
  T extends 'decimal'
    ? DecimalOperand
    : T extends IntegerType
      ? Of<T | 'decimal' | LiteralKind> | string | number | bigint
      : T extends FloatType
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

/** What a `T` can be compared with. */
export type Comparable<T> = T extends IntegerType ? Like<T> | Of<IntegerType> : Like<T>;

export type Condition = Of<'bool' | 'u8'> | boolean;

/** A type of another library. Arrow's have a `typeId`. */
export interface ForeignType {
  readonly typeId: number;
}

export type TypeName = ElementType | 'bool' | DecimalType | ForeignType;

/** lib/arrow adds a member for each of Arrow's types, with the kind that it stands for. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ForeignTypes {}

export type KindNamed<Name> = IfTyped<
  Name,
  Name extends string
    ? Name
    : Name extends DecimalType
      ? 'decimal'
      : { [K in keyof ForeignTypes]: Name extends ForeignTypes[K] ? K : never }[keyof ForeignTypes]
>;
