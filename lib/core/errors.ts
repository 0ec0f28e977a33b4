// The error classes. They are made here, never in the addon, so that `instanceof` holds everywhere.

export type ErrorKind = 'overflow' | 'underflow' | 'domain' | 'invalid_argument' | 'unknown';

/** The keys of one group, by name. A decimal key is given as a string. */
export type GroupKeys = Readonly<Record<string, number | bigint | string | null>>;

export interface DeviceErrorDetails {
  code?: string;
  index?: number;
  workItem?: number;
  file?: string;
  line?: number;
  expression?: string;
  operands?: readonly (number | bigint | string)[];
  output?: string;
  group?: GroupKeys;
  column?: string;
  lineNumber?: number;
  cause?: unknown;
}

/** A check failed on a device, or the device itself did. */
export class DeviceError extends Error {
  readonly kind: ErrorKind;
  /** A name that does not change between versions, such as `'ERR_OVERFLOW'`. */
  readonly code: string;
  /** The lowest failing element, or the work-item's row-major linear id; -1 if none is to blame. */
  readonly index: number;
  /** The work-item's id in the fastest-varying dimension. In one dimension, the same as `index`. */
  readonly workItem: number;
  /** The kernel author's line, or for a built-in operation the line that called it. */
  readonly file: string;
  readonly line: number;
  /** What failed, such as `'Overflow detected in u16 addition'`. */
  readonly expression: string;
  /** The failing element's operands. Only built-in operations have any. A decimal is a string. */
  declare readonly operands: readonly (number | bigint | string)[];
  /** In a formula, the name of the result or key that was being computed. */
  declare readonly output?: string;
  /** In a grouped formula, the keys of the group whose total failed. */
  declare readonly group?: GroupKeys;
  /** The column of a value that could not be read. */
  declare readonly column?: string;
  /** The line of a CSV file on which the row starts, counted from 1. */
  declare readonly lineNumber?: number;

  constructor(message: string, details: DeviceErrorDetails = {}, kind: ErrorKind = 'unknown') {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.kind = kind;
    this.code = details.code ?? `ERR_${kind.toUpperCase()}`;
    this.index = details.index ?? -1;
    this.workItem = details.workItem ?? this.index;
    this.file = details.file ?? '';
    this.line = details.line ?? 0;
    this.expression = details.expression ?? message;
    // The operands are not enumerable, because a logger's JSON.stringify would throw on a bigint.
    const value = details.operands ?? [];
    Object.defineProperty(this, 'operands', { value, writable: true, configurable: true });
    if (details.output !== undefined) this.output = details.output;
    if (details.column !== undefined) this.column = details.column;
    if (details.lineNumber !== undefined) this.lineNumber = details.lineNumber;
    if (details.group) Object.defineProperty(this, 'group', { value: details.group });
  }
}

/** A result is above its type's maximum, or is positive infinity. */
export class OverflowError extends DeviceError {
  constructor(message: string, details?: DeviceErrorDetails) {
    super(message, details, 'overflow');
  }
}

/** A result is below its type's minimum, or is negative infinity. */
export class UnderflowError extends DeviceError {
  constructor(message: string, details?: DeviceErrorDetails) {
    super(message, details, 'underflow');
  }
}

/** A zero divisor, a NaN, a value outside its bounds, or a conversion that does not fit. */
export class DomainError extends DeviceError {
  constructor(message: string, details?: DeviceErrorDetails) {
    super(message, details, 'domain');
  }
}

/** A kernel used a bad array index. */
export class InvalidArgumentError extends DeviceError {
  constructor(message: string, details?: DeviceErrorDetails) {
    super(message, details, 'invalid_argument');
  }
}

/** A missing device, a lack of memory, a bad pack, a back end's fault, or a kernel's own error. */
export class RuntimeError extends DeviceError {
  constructor(message: string, details?: DeviceErrorDetails) {
    super(message, details, 'unknown');
  }
}

/** The API was misused, as by using something after disposing of it. */
export class LogicError extends Error {
  readonly code: string;

  constructor(message: string, code = 'ERR_LOGIC') {
    super(message);
    this.code = code;
  }
}

const classes = {
  DeviceError,
  OverflowError,
  UnderflowError,
  DomainError,
  InvalidArgumentError,
  RuntimeError,
  LogicError,
};
for (const [value, { prototype }] of Object.entries(classes)) {
  Object.defineProperty(prototype, 'name', { value, writable: true, configurable: true });
}
