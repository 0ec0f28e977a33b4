// How a schema gives the type of a table's row.

import type { NullableType, Schema } from '../../core/schema';
import type { Expression } from '../../program/expression-types';
import type { KindNamed, Nulls } from '../../program/kinds';

export type RowOfSchema<S extends Schema> = {
  readonly [K in keyof S]: S[K] extends NullableType<infer T>
    ? Expression<KindNamed<T>, Nulls>
    : Expression<KindNamed<S[K]>, never>;
};
