// What `derive` and `join` make of a table's row, and the joins that do not compile.

import type { FloatType } from '../../core/element-types';
import type { Expression } from '../../program/expression-types';
import type { ExactKind, IfTyped, KindOf, Nulls, NullsOf, Own } from '../../program/kinds';

/** One object type for an intersection, so that the compiler shows a row as a list of columns. */
type Flat<Row> = { readonly [K in keyof Row]: Row[K] } & {};

/** Unlike `Omit`, it keeps the known columns of a row that may have any others. */
type Without<Row, Names> = { [K in keyof Row as K extends Names ? never : K]: Row[K] };

/** The row with the expressions `E` as columns. */
export type Derived<Row, E> = Flat<
  Without<Row, keyof E> & { [K in keyof E]: Expression<Own<KindOf<E[K]>, 'string'>, NullsOf<E[K]>> }
>;

type OrNull<Row> = { [K in keyof Row]: Expression<KindOf<Row[K]>, Nulls> };

export type Missing = 'null' | 'skip';

export type Joined<Ours, Theirs, M> = Flat<
  Ours & Without<'null' extends M ? OrNull<Theirs> : Theirs, keyof Ours>
>;

/** Any text, so that a misspelt name gets a message of its own. An editor still offers the columns. */
type Name<Row> = (keyof Row & string) | (string & {});

/** A name that both tables have, a list of those, or `{ ours: 'theirs' }`. */
export type Pairing<Row> = Name<Row> | readonly Name<Row>[] | Readonly<Record<string, string>>;

export interface JoinOptions<On, AsOf, M> {
  /** The keys that must be equal: a name, a list of names, or `{ ours: 'theirs' }`. */
  on?: On;
  /** One more key. Of the rows that match, the one with the greatest value at or below ours is taken. */
  asOf?: AsOf;
  /** A row with no match is a DomainError, unless it is to get nulls or be skipped. */
  missing?: M;
}

/** A union of `[ours, theirs]`. */
type Pairs<P> = P extends string
  ? [P, P]
  : P extends readonly (infer Names)[]
    ? Pairs<Names>
    : { [K in keyof P]: [K, P[K]] }[keyof P];

/** The names that the compiler knows, which are none if they are just `string`. */
type Known<Names> = string extends Names ? never : Names & string;

type Absent<
  Names,
  Row,
  Which extends string,
> = `join: ${Which} has no column '${Exclude<Known<Names>, keyof Row>}'`;

type KindAt<Row, K> = K extends keyof Row ? KindOf<Row[K]> : never;

/** Two kinds can be compared if they have a family in common. A `u8` may be a condition. */
type Family<T> = T extends 'u8' ? 'number' | 'bool' : T extends ExactKind ? 'number' : T;

type Unlike<A, B, Ours, Theirs> = [Family<A> & Family<B>] extends [never]
  ? `join: '${Known<Ours>}' (${A & string}) cannot be matched with '${Known<Theirs>}' (${B & string})`
  : never;

type Unfit<T, K, Option> = [Option, T] extends ['on', FloatType]
  ? `join: '${Known<K>}' is a float, which cannot be a key of on`
  : [Option, T] extends ['asOf', 'string']
    ? `join: '${Known<K>}' is a string, which cannot be the key of asOf`
    : never;

type KindMistakes<A, B, Ours, Theirs, Option> = IfTyped<
  A | B,
  [Unlike<A, B, Ours, Theirs>] extends [never]
    ? [A] extends [never]
      ? never
      : Unfit<A, Ours, Option>
    : Unlike<A, B, Ours, Theirs>,
  never
>;

type KeyMistakes<Ours, Theirs, Pair, Option> = Pair extends [infer A, infer B]
  ? | Absent<A, Ours, 'this table'>
    | Absent<B, Theirs, 'the other table'>
    | KindMistakes<KindAt<Ours, A>, KindAt<Theirs, B>, A, B, Option>
  : never;

type Clashes<Ours, Theirs, Pair> = `join: both tables have a column '${Exclude<
  Known<keyof Ours> & Known<keyof Theirs>,
  Pair extends [unknown, infer B] ? B : never
>}'; give one of them another name`;

type Mistakes<Ours, Theirs, On, AsOf> = [On | AsOf] extends [never]
  ? 'join: it needs on or asOf'
  : Either<
      KeyMistakes<Ours, Theirs, Pairs<On>, 'on'> | KeyMistakes<Ours, Theirs, Pairs<AsOf>, 'asOf'>,
      Clashes<Ours, Theirs, Pairs<On | AsOf>>
    >;

type Either<First, Second> = [First] extends [never] ? Second : First;

/** The options of a join, or if it has a mistake a text that names that, for the compiler to show. */
export type CheckedJoin<Ours, Theirs, On, AsOf, M> = [Mistakes<Ours, Theirs, On, AsOf>] extends [
  never,
]
  ? JoinOptions<On, AsOf, M>
  : Mistakes<Ours, Theirs, On, AsOf>;
