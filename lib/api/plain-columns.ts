// This package's own arrays, and arrays of strings, as columns.

import { bitAt, bytesFor } from '../columns/bitmaps';
import {
  columnOf,
  encodingOf,
  FLAT,
  hostBytes,
  spanOf,
  type Column,
  type Span,
  type ValidityCheck,
} from '../columns/column';
import { stringParts } from '../columns/string-array';
import {
  expected,
  expectedArray,
  hasValuesAndValidity,
  rangeError,
  typeError,
} from '../core/arguments';
import { LogicError } from '../core/errors';
import { codedColumn } from '../execute/strings/coded';
import { storageOf, toStorage, valueTypeOf } from '../runtime/arrays';
import { waiting } from '../runtime/binding';
import type { DeviceArray } from '../runtime/device-array';

const COLUMNS =
  'a typed array, a DecimalArray, a TimeArray, a StringArray, a DeviceArray, an array of strings or { values, validity }';
const CONDITIONS = encodingOf({ element: 'u8', countsAsU8: true });

/** Undefined unless the value is a typed array, a DecimalArray, a TimeArray or a DeviceArray. */
export function arrayColumn(what: string, value: unknown): Column | undefined {
  const storage = storageOf(what, value);
  if (!storage) return undefined;
  const type = valueTypeOf(storage);
  const encoding = type === 'bool' ? CONDITIONS : FLAT[storage.type];
  const chunk = { rows: storage.length, values: spanOf(storage), validity: undefined };
  return columnOf({ type, encoding }, chunk);
}

/** Plain bytes are a bitmap. If they could be meant as a mask, and then say otherwise, they are refused. */
function refuseIfAmbiguous(what: string, bytes: Uint8Array, rows: number): void {
  let differ = false;
  for (let i = 0; i < rows; i++) {
    if (bytes[i] > 1) return;
    differ ||= bytes[i] !== bitAt(bytes, i);
  }
  if (!differ) return;
  throw typeError(
    `${what} could be a mask or a bitmap, and the two differ. For a byte for each element, pass ` +
      "BoolArray.from(bytes), or on a device ne(bytes, 0) or queue.alloc('bool', length). For a " +
      `bit for each, pass bytes.subarray(0, ${bytesFor(rows)})`,
  );
}

/**
 * Checks bytes on the host at once. An earlier job may still be writing them, and then they are checked
 * again after the call's own job, as those on a device are.
 */
function checkOf(what: string, validity: Span): ValidityCheck | undefined {
  const { storage, length: rows } = validity;
  if (storage.jobQueue) {
    // The download is queued just ahead of that job.
    const downloaded = (storage.array as DeviceArray<'u8'>).download();
    // The call may end for another reason before it awaits this.
    downloaded.catch(() => {});
    return async () => refuseIfAmbiguous(what, await downloaded, rows);
  }
  const check = (): void => refuseIfAmbiguous(what, hostBytes(validity, 'to be read'), rows);
  check();
  return waiting.size > 0 ? check : undefined;
}

/** The column with nulls where `given` says: a bitmap, or conditions with a byte for each row. */
export function withValidity(what: string, column: Column, given: unknown): Column {
  if (given === undefined || given === null) return column;
  const storage = toStorage(what, given, 'u8');
  const rows = column.length;
  const masked = valueTypeOf(storage) === 'bool';
  const bytes = masked ? rows : bytesFor(rows);
  if (storage.length < bytes) {
    const kind = masked ? ', a BoolArray,' : '';
    throw rangeError(
      `${what}${kind} needs ${bytes} bytes for ${rows} elements (got ${storage.length})`,
    );
  }
  const validity = spanOf(storage, rows);
  const mayBeMask = !masked && storage.length >= rows && rows > 1;
  const validityCheck = mayBeMask ? checkOf(what, validity) : undefined;
  const encoding = masked ? encodingOf({ ...column.encoding, masked }) : column.encoding;
  const chunks = [{ ...column.chunks[0], validity }];
  return { type: column.type, encoding, nullable: true, length: rows, chunks, validityCheck };
}

function notString(what: string, index: number, value: unknown): TypeError {
  const hint =
    value === null || value === undefined
      ? 'give nulls as { values, validity }'
      : 'make numbers into a column with column(values, type)';
  return expected(`${what}: element ${index}`, `a string; ${hint}`, value);
}

function isNull({ encoding, chunks: [{ validity }] }: Column, row: number): boolean {
  if (!validity) return false;
  const bytes = hostBytes(validity, 'beside a string that is missing');
  return !(encoding.masked ? bytes[row] : bitAt(bytes, row));
}

/** Anything may stand in the list where the column is null. */
function stringColumn(what: string, list: unknown[], validity: unknown): Column {
  const onOther = (row: number, value: unknown): void => {
    if (list.length < column.length)
      throw new LogicError(`${what} was changed before the call had settled`);
    if (!isNull(column, row)) throw notString(what, row, value);
  };
  const chunk = { rows: list.length, values: { list, onOther }, validity: undefined };
  const bare = columnOf({ type: 'string', encoding: FLAT.u32 }, chunk);
  const column = withValidity(`${what}: validity`, bare, validity);
  // Otherwise an array of numbers would be refused later, in words about strings.
  const [first = ''] = list;
  if (typeof first !== 'string' && column === bare) throw notString(what, 0, first);
  return column;
}

/** The length of a table's column. Undefined if the value is none. */
export function plainLength(what: string, given: unknown): number | undefined {
  const values = hasValuesAndValidity(given) ? given.values : given;
  return Array.isArray(values)
    ? values.length
    : (stringParts(values)?.codes ?? storageOf(what, values))?.length;
}

/** A column of a table, or the array of a `lookup`. An error lists the `others` that would have done. */
export function toPlainColumn(what: string, given: unknown, others = ''): Column {
  const nullable = hasValuesAndValidity(given);
  const { values, validity } = nullable ? given : { values: given, validity: undefined };
  if (Array.isArray(values)) return { ...stringColumn(what, values, validity), nullable };
  const strings = stringParts(values);
  const column = strings ? codedColumn(strings) : arrayColumn(what, values);
  if (!column) throw expectedArray(what, others + COLUMNS, values);
  return nullable ? { ...withValidity(`${what}: validity`, column, validity), nullable } : column;
}
