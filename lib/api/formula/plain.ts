// Tables that are objects of this package's own arrays.

import { expectedArray, isRecord } from '../../core/arguments';
import { hasClearBit, joinBits } from '../../columns/bitmaps';
import { storageOf } from '../../core/decimal-type';
import { joinArrays } from '../../columns/host-arrays';
import type { Dictionary } from '../../columns/dictionary';
import { elementTypeOf, isDecimal } from '../../core/value-types';
import { asDecimals } from '../../runtime/columns';
import { setMask } from '../../runtime/masks';
import { plainColumn, PlainReader } from './columns';
import type { Format, Result } from './format';

export function fieldOf(record: object, name: string): unknown {
  const isInherited = name in Object.prototype && !Object.hasOwn(record, name);
  return isInherited ? undefined : (record as Record<string, unknown>)[name];
}

function valuesOf(where: string, { type, parts }: Result, { strings }: Dictionary): unknown {
  if (type === 'unknown') return [];
  const stored = isDecimal(type) ? storageOf(type) : elementTypeOf(type);
  const values =
    parts.length === 1
      ? parts[0].values
      : joinArrays(
          where,
          stored,
          parts.map((part) => part.values),
        );
  if (type === 'string') return Array.from(values as Uint32Array, (number) => strings[number]);
  if (type === 'bool') setMask(values, true);
  return isDecimal(type) ? asDecimals(values, type) : values;
}

function columnOf(where: string, result: Result, strings: Dictionary): unknown {
  const { type, nullable, parts } = result;
  const values = valuesOf(where, result, strings);
  const hasNulls =
    nullable || parts.some(({ validity, rows }) => validity && hasClearBit(validity, rows));
  if (!hasNulls || type === 'unknown') return values;
  const bits = parts.map(({ validity, rows }) => ({ bitmap: validity, start: 0, length: rows }));
  return { values, validity: joinBits(bits) };
}

export const PLAIN: Format = {
  tables: 'an object of columns',
  packs: false,
  resultType: (type) => type,
  storageOf,
  isBatch: isRecord,
  isStable: () => false,
  names: Object.keys,
  column: fieldOf,
  open: (what, column, streamed) => new PlainReader(what, column, streamed),

  rows(where, batch) {
    const names = Object.keys(batch);
    for (const name of names) {
      const column = plainColumn(`${where}: column '${name}'`, fieldOf(batch, name));
      if (column) return column.values.length;
    }
    if (names.length === 0) return 0;
    throw expectedArray(`${where}: column '${names[0]}'`, 'an array', fieldOf(batch, names[0]));
  },

  table: (where, results, strings) =>
    Object.fromEntries(results.map((result) => [result.name, columnOf(where, result, strings)])),
};
