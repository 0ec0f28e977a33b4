// Compiled and never run. It passes if every type is as stated and every marked line is refused.

import { Decimal } from 'decimal.js';
import { column, decimal, duration, nullable as orNull, timestamp } from 'safe-sycl';
import type {
  BoolArray,
  ColumnOptions,
  DecimalArray,
  Int128Array,
  Nullable,
  StringArray,
  TimeArray,
} from 'safe-sycl';

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;

declare function is<Wanted>(): <Got>(
  value: Got,
  ...mismatch: Same<Got, Wanted> extends true ? [] : [never]
) => void;

declare const nullable: boolean;
declare const options: ColumnOptions;
const money = decimal(15, 2);

is<Uint8Array>()(column(['1', 2, 3n], 'u8'));
is<Int128Array>()(column(new Set([1n]), 'i128', { nullable: false }));
is<DecimalArray>()(column(['1,5'], money, { locale: 'de-DE', rounding: 'floor' }));
is<Nullable<DecimalArray>>()(column([null], money, { nullable: true, onError: (e) => e.index }));
is<Int8Array | Nullable<Int8Array>>()(column(['1'], 'i8', { nullable }));
is<Int8Array | Nullable<Int8Array>>()(column(['1'], 'i8', options));
is<DecimalArray>()(column([new Decimal(1), '€2'], money, { currency: 'EUR' }));
is<BoolArray>()(column(['t', true, 1], 'bool'));
is<StringArray>()(column(['a'], 'string'));
is<TimeArray<'date'>>()(column([new Date(0), '2026-01-01'], 'date'));
is<TimeArray<'timestamp'>>()(column([new Date(0)], timestamp('ms', 'UTC')));
is<TimeArray<'duration'>>()(column(['PT1S', 5], duration('s')));
is<Nullable<StringArray>>()(column(['a', null], orNull('string'), { nulls: ['n/a'] }));
is<Nullable<TimeArray<'date'>>>()(column([undefined], orNull('date'), { onError() {} }));

// @ts-expect-error A number is no date.
column([5], 'date');
// @ts-expect-error Nor is it a string.
column([5], 'string');
// @ts-expect-error A Date is no number.
column([new Date(0)], 'i64');
// @ts-expect-error A null needs `nullable`.
column([null], 'u8');
// @ts-expect-error So does `onError`.
column(['1'], 'u8', { onError() {} });
// @ts-expect-error One string is not a list of them.
column('123', 'u8');
// @ts-expect-error Only `decimal` makes a decimal type.
column(['1'], { precision: 15, scale: 2 });
// @ts-expect-error The option is misspelt.
column(['1'], 'u8', { local: 'de-DE' });
