// How a schema gives the type of a table's row.

import type { DecimalType } from '../../core/decimal-type';
import type { NullableType, Schema } from '../../core/schema';
import type { TimeType } from '../../core/value-types';
import type { Expression } from '../../program/expression-types';
import type { Nulls, TimeKind } from '../../program/kinds';

type KindOfType<T> = T extends 'date'
  ? 'instant'
  : T extends string
    ? T
    : T extends DecimalType
      ? 'decimal'
      : T extends { kind: 'duration' }
        ? 'duration'
        : T extends { kind: 'date' | 'timestamp' }
          ? 'instant'
          : T extends TimeType
            ? TimeKind
            : never;

export type RowOfSchema<S extends Schema> = {
  readonly [K in keyof S]: S[K] extends NullableType<infer T>
    ? Expression<KindOfType<T>, Nulls>
    : Expression<KindOfType<S[K]>, never>;
};
