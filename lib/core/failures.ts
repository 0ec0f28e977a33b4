// Turns what the addon reports into the public errors.

import { abridged, rangeError, shown, typeError } from './arguments';
import { withStackLimit, type CallSite } from './call-site';
import {
  DomainError,
  InvalidArgumentError,
  OverflowError,
  RuntimeError,
  UnderflowError,
  type DeviceError,
  type GroupKeys,
} from './errors';

/** The class for each kind of failure, in the order of error_kind in detail/failure.hpp. */
const CLASSES = [RuntimeError, OverflowError, UnderflowError, InvalidArgumentError, DomainError];
export const KIND = { overflow: 1, underflow: 2, domain: 4 } as const;

// Every kind that has no class of its own, such as a division by zero, is a domain error.
const classOf = (kind: number): typeof RuntimeError => CLASSES[kind] ?? DomainError;

export const isDomainKind = (kind: number): boolean => classOf(kind) === DomainError;

export interface FailureFacts {
  kind: number;
  /** -1 when a total failed, rather than an element. */
  index: number;
  workItem?: number;
  file: string;
  line: number;
  expression: string;
  operands?: (number | bigint | string)[];
  /** Shown in brackets after the expression. */
  note?: string;
  column?: string;
  lineNumber?: number;
  /** Set if the row is not in the table that the call was made on. */
  table?: string;
}

export function deviceError({ kind, note, ...details }: FailureFacts): DeviceError {
  const { index, workItem = index, file, line, expression } = details;
  const Class = classOf(kind);
  const text = `Device error on thread ${workItem} at ${file}:${line}: ${expression}`;
  return new Class(note ? `${text} (${abridged(note)})` : text, details);
}

/** A failure with no file and line yet. It is given those of the user's call. */
export type UnlocatedFailure = Omit<FailureFacts, 'file' | 'line'>;

export function failureAt(site: CallSite, failure: UnlocatedFailure): DeviceError {
  return site.claim(deviceError({ ...failure, ...site.line() }));
}

function groupText(group: GroupKeys): string {
  const keys = Object.entries(group).map(([name, key]) => `${name} ${shown(key)}`);
  return `the group with ${keys.join(', ')}`;
}

export const rowText = (index: number, lineNumber: number | undefined): string =>
  `row ${index}${lineNumber === undefined ? '' : ` (line ${lineNumber})`}`;

/** Makes the error for a formula's failure in a row, or in a total if the index is -1. */
export function formulaError(
  site: CallSite,
  { kind, note, index, expression, operands, column, lineNumber, table }: UnlocatedFailure,
  output?: string,
  group?: GroupKeys,
): DeviceError {
  const { file, line } = site.line();
  const row = rowText(index, lineNumber) + (table ? ` of ${table}` : '');
  const subject = index >= 0 ? row : group ? groupText(group) : 'a total';
  const during = output === undefined ? '' : `, computing '${output}'`;
  const text = `Error in ${subject} at ${file}:${line}${during}: ${expression}${note ? ` (${abridged(note)})` : ''}`;
  const details = { index, file, line, expression, operands, output, group, column, lineNumber };
  return site.claim(withStackLimit(0, () => new (classOf(kind))(text, details)));
}

/** Words the overflow or underflow of a result. `subject` names it, as `i64 sum` does. */
export function outOfRange(
  result: number | bigint,
  subject: string,
): Pick<FailureFacts, 'kind' | 'expression'> {
  const [kind, word] = result > 0 ? [KIND.overflow, 'Overflow'] : [KIND.underflow, 'Underflow'];
  return { kind, expression: `${word} detected in ${subject}` };
}

/** What the addon throws or reports when anything other than a check has failed. */
export interface Fault {
  fault: 'backend' | 'out_of_memory' | 'limit' | 'argument' | 'pack' | 'feature';
  message: string;
}

export function faultError(where: string, { fault, message }: Fault): Error {
  const text = `${where}: ${message}`;
  if (fault === 'limit') return rangeError(text);
  if (fault === 'argument') return typeError(text);
  const codes = {
    backend: 'ERR_BACKEND',
    out_of_memory: 'ERR_OUT_OF_MEMORY',
    pack: 'ERR_PACK',
    feature: 'ERR_UNSUPPORTED_FEATURE',
  };
  return new RuntimeError(text, { code: codes[fault] });
}

/** Calls the addon, and throws its fault as a public error. */
export function native<T>(where: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw 'fault' in (error as Error) ? faultError(where, error as Fault) : error;
  }
}
