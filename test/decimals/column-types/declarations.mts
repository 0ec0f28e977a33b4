// Compiled and never run. It passes if every type is as stated and every marked line is refused.

import { column, decimal } from 'safe-sycl';
import type { ColumnOptions, DecimalArray, Int128Array, Nullable } from 'safe-sycl';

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
