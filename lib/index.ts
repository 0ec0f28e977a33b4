// The public API. Importing it loads no native code and starts no device.

export type { NumberArray as Column } from './runtime/arrays';
export { DeviceArray } from './runtime/device-array';
export type { HostArray } from './columns/host-arrays';
export { Int128Array, Uint128Array } from './columns/wide-arrays';
export { BoolArray } from './columns/bool-array';
export type { Nullable } from './columns/nullable';
export { DecimalArray } from './columns/decimal-array';
export { decimal, type DecimalType } from './core/decimal-type';
export { nullable, type NullableType, type Schema } from './core/schema';
export type { RowOfSchema } from './api/sources/schema-types';
export { StringArray } from './columns/string-array';
export { TimeArray } from './columns/time-array';
export { duration, timestamp, type TimeType } from './core/time-type';
export { DeviceErrorContext, type DeviceExceptionMode } from './runtime/context';
export { devices, type Device, type DeviceSelector } from './runtime/devices';
export type { ElementType } from './core/element-types';
export {
  DeviceError,
  DomainError,
  InvalidArgumentError,
  LogicError,
  OverflowError,
  RuntimeError,
  UnderflowError,
  type ErrorKind,
} from './core/errors';
export type { Kernel, LaunchOptions, LaunchTiming } from './runtime/launch/kernel';
export * from './api/catalogue';
export { cast, checkBounds, removeTrailingZeros } from './api/conversions';
export { column, type ColumnOptions } from './api/column';
export type { ReadOptions } from './text/reading';
export { fromRows } from './api/rows/from-rows';
export { toRows } from './api/rows/to-rows';
export { fromCsv, type CsvOptions } from './api/sources/from-csv';
export { cumsum } from './api/cumsum';
export { count, from, lit, lookup, rowIndex, when } from './api/tables/formulas';
export { desc, type Descending } from './api/tables/steps';
export type {
  DeviceTable,
  FormulaOptions,
  GroupedTable,
  RowOf,
  Table,
} from './api/tables/table-types';
export type { FormulaTiming } from './execute/timing';
export type { StageTiming } from './runtime/execution';
export type { Expression } from './program/expression-types';
export { dot, max, mean, min, sum } from './api/reductions';
export type { Rounding } from './core/operations';
export type { Operand, OperationOptions } from './api/types';
export type { Capabilities, SubGroupProbe } from './runtime/probe';
export { defaultQueue, Queue, type QueueOptions } from './runtime/queue';
export type { Scalar } from './core/scalars';
