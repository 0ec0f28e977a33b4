// The public API. Importing it loads no native code and starts no device.

export type { Column } from './arrays/column';
export { DeviceArray } from './arrays/device';
export type { HostArray } from './arrays/host';
export { Int128Array, Uint128Array } from './arrays/wide';
export { DeviceErrorContext, type DeviceExceptionMode } from './context';
export { devices, type Device, type DeviceSelector } from './devices';
export type { ElementType } from './element-types';
export {
  DeviceError,
  DomainError,
  InvalidArgumentError,
  LogicError,
  OverflowError,
  RuntimeError,
  UnderflowError,
  type ErrorKind,
} from './errors';
export type { Kernel, LaunchOptions } from './launch/kernel';
export * from './operations/catalogue';
export { cast, checkBounds, removeTrailingZeros } from './operations/conversions';
export { cumsum } from './operations/cumsum';
export { dot, max, mean, min, sum } from './operations/reductions';
export type { Rounding } from './operations/table';
export type { Operand, OperationOptions } from './operations/types';
export type { Capabilities, SubGroupProbe } from './probe';
export { defaultQueue, Queue } from './queue';
export type { Scalar } from './scalars';
