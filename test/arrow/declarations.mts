// Compiled by declarations.test.js, and never run.

import { Int8 } from 'apache-arrow';
import type {
  Bool,
  DateDay,
  Decimal,
  Dictionary,
  Duration,
  DurationSecond,
  Float64,
  Int32,
  Int64,
  RecordBatchReader,
  Table,
  TimestampMillisecond,
  Uint64,
  Utf8,
  Vector,
} from 'apache-arrow';
import * as ops from 'safe-sycl/arrow';

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function gives<Wanted>(): <Got>(
  promise: Promise<Got>,
  ...proof: Same<Got, Wanted> extends true ? [] : [never]
) => void;

declare const i32: Vector<Int32>;
declare const i64: Vector<Int64>;
declare const u64: Vector<Uint64>;
declare const f64: Vector<Float64>;
declare const decimal: Vector<Decimal>;
declare const text: Vector<Utf8>;
declare const instant: Vector<TimestampMillisecond>;
declare const untyped: Table;

gives<Vector<Int32>>()(ops.add(i32, i32));
gives<Vector<Int64>>()(ops.sub(1n, i64));
gives<Vector<Int64>>()(ops.mulDiv(i64, 3, i64, { rounding: 'floor' }));
gives<Vector<Int32>>()(ops.checked.mul(i32, 2));
gives<{ values: Vector<Int32>; overflowed: Vector<Bool> }>()(ops.overflowing.add(i32, 2));
gives<Vector<Int64>>()(ops.widening.mul(i32, i32));
gives<Vector<Decimal>>()(ops.widening.mul(i64, i64));
gives<Vector<Bool>>()(ops.isnan(f64));
gives<Vector<Int32>>()(ops.popcount(u64));
gives<Vector<Uint64>>()(ops.rotl(u64, i32));
gives<Vector<Int8>>()(ops.cast(i32, 'i8'));
gives<Vector<Int8>>()(ops.cast(i32, new Int8()));
gives<Vector<Int32>>()(ops.cumsum(i32));
gives<Vector<Decimal>>()(ops.add(decimal, 1));
gives<Vector<Decimal>>()(ops.add(decimal, i64));
gives<Vector<Decimal>>()(ops.mul(decimal, '1.19'));
gives<Vector<Decimal>>()(ops.div(decimal, i32, { scale: 2, rounding: 'floor' }));
gives<Vector<Float64>>()(ops.cast(decimal, 'f64'));
gives<Vector<Duration>>()(ops.sub(instant, instant));
gives<Vector<Bool>>()(ops.lt(instant, '2024-01-01'));
gives<Vector<Bool>>()(ops.eq(text, 'a'));
gives<bigint | null>()(ops.max(instant));
gives<string>()(ops.dot(decimal, i32));
gives<string>()(ops.sum(decimal));
gives<bigint>()(ops.dot(i32, i32, { type: 'i64' }));
gives<number>()(ops.sum(f64));
gives<number | null>()(ops.min(i32));
gives<bigint | null>()(ops.max(i64));
gives<number | bigint | string>()(ops.sum(await ops.mul(untyped.getChild('a')!, untyped.getChild('b')!)));

// @ts-expect-error: the wrong result type
gives<Vector<Int64>>()(ops.add(i32, i32));
// @ts-expect-error: mixed widths
ops.add(i32, i64);
// @ts-expect-error: mixed signedness
ops.dot(i64, u64);
// @ts-expect-error: a decimal with a float
ops.add(decimal, f64);
// @ts-expect-error: a bigint could be meant as unscaled
await ops.add(decimal, 1n);
// @ts-expect-error: a fraction must be a string
await ops.mul(decimal, 0.19);
// @ts-expect-error: a quotient of decimals needs a scale
ops.div(decimal, decimal);
// @ts-expect-error: instants have no sum
ops.sum(instant);
// @ts-expect-error: not numbers
ops.sum(text);
// @ts-expect-error: floats only
ops.sqrt(i32);
gives<Vector<Decimal>>()(ops.widening.mul(u64, u64));
// @ts-expect-error: no vector
ops.add(1, 2);
// @ts-expect-error: a vector carries its own nulls
ops.add(i32, 1, { validity: new Uint8Array(1) });

type Sales = {
  region: Dictionary<Utf8>;
  day: DateDay;
  took: DurationSecond;
  units: Int32;
  price: Decimal;
};
declare const sales: Table<Sales>;
declare const reader: RecordBatchReader<Sales>;

gives<{ due: string | null; lines: bigint }>()(
  ops.from(reader).aggregate((r) => ({ due: r.price.mul(r.units).sum(), lines: ops.count() })),
);
gives<Table<{ region: Utf8; units: Decimal; took: Duration }>>()(
  ops
    .from(sales)
    .filter((r) => r.day.ge('2024-01-01'))
    .groupBy('region')
    .aggregate((r) => ({ units: r.units.sum(), took: r.took.sum() })),
);
gives<Table<{ wide: Int64; small: Int8 }>>()(
  ops.from({ i32, i64 }).select((r) => ({ wide: r.i64.add(1), small: r.i32.cast(new Int8()) })),
);
ops.from(untyped).aggregate((r) => ({ total: r.anything.mul(r.other).sum() }));

declare const regions: Table<{ region: Utf8; zone: Int8 }>;
gives<Table<{ zone: Int8; twice: Int32; rank: Int64 }>>()(
  ops
    .from(sales)
    .join(regions, { on: 'region' })
    .join({ i32, i64 }, { on: { units: 'i32' } })
    .join(ops.from(regions).limit(1), { on: ['region', 'zone'] })
    .derive((r) => ({ twice: r.units.mul(2) }))
    .orderBy(ops.desc('twice'))
    .select((r) => ({ zone: r.zone, twice: r.twice, rank: r.i64 })),
);
ops.from(untyped).join(regions, { on: 'region' }).orderBy('anything');
// @ts-expect-error: keys of unlike kinds
ops.from(sales).join(regions, { on: { region: 'zone' } });

// @ts-expect-error: a misspelt column
ops.from(sales).select((r) => ({ x: r.prise }));
// @ts-expect-error: dates have no sum
ops.from(sales).aggregate((r) => ({ x: r.day.sum() }));
// @ts-expect-error: mixed widths
ops.from({ i32, i64 }).select((r) => ({ x: r.i32.add(r.i64) }));

gives<{ due: string | null }>()(
  ops.fromIPC<Sales>('sales.arrows').aggregate((r) => ({ due: r.price.mul(r.units).sum() })),
);
ops.fromIPC(new URL('file:///sales.arrows')).aggregate((r) => ({ total: r.anything.sum() }));
// @ts-expect-error: a misspelt column
ops.fromIPC<Sales>(new Uint8Array(8)).select((r) => ({ x: r.prise }));
// @ts-expect-error: text is no stream of bytes
ops.fromIPC(['first.arrows', 'second.arrows']);

{
  const { column, decimal, from, toArrow, toRows } = await import('safe-sycl/arrow');
  const columns = { price: column(['1.50'], decimal(9, 2)), units: Int32Array.of(2) };
  const table = await toArrow(columns);
  const rows: { price: string | null; units: number | null }[] = toRows(table);
  const plain: { price: string; units: number }[] = toRows(columns);
  const due = await from(columns).select((r) => ({ due: r.price.mul(r.units) }));
  const texts: (string | null)[] = toRows(due).map((row) => row.due);
  void [rows, plain, texts];
  // @ts-expect-error A decimal is no number.
  void (toRows(due)[0].due satisfies number | null);
}
