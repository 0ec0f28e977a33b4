// fromCsv: a table over a CSV file. Its arguments are checked here, and nothing is read until a call.

import { expected, refuseExtra, toOptions, typeError } from '../../core/arguments';
import { toSchema, type Schema } from '../../core/schema';
import { toEncoding } from '../../csv/encoding';
import { compareNames, folded, quoted } from '../../csv/header';
import { CsvSource } from '../../csv/source';
import { toChunks, type ByteSource } from '../../streams/bytes';
import { READ_OPTIONS, toReadSettings, type ReadOptions } from '../../text/reading';
import { tableOverSource } from '../tables/table';
import type { Table } from '../tables/table-types';
import type { RowOfSchema } from './schema-types';

export interface CsvOptions extends ReadOptions {
  /** One ASCII character. Without it, the header shows whether it is a comma, semicolon, tab or bar. */
  separator?: string;
  /** The name of each field, for a file that has no header. */
  header?: readonly string[];
  /** A name that `TextDecoder` knows, such as `'windows-1252'` or `'utf-16le'`. The default is UTF-8. */
  encoding?: string;
}

function toSeparator(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'string' && /^(?![\0"\r\n])\p{ASCII}$/u.test(value)) return value;
  throw expected('fromCsv: separator', 'one ASCII character, but no quote or line end', value);
}

function toHeader(value: unknown, names: readonly string[]): string[] | undefined {
  if (value === undefined) return undefined;
  const header: unknown[] = Array.isArray(value) ? Array.from(value) : [];
  if (header.length === 0 || !header.every((name) => typeof name === 'string'))
    throw expected('fromCsv: header', 'an array of names, for a file that has no header', value);
  const { missing, repeated } = compareNames(names, header.map(folded));
  if (missing.length > 0) throw typeError(`fromCsv: header lacks ${quoted(missing)}`);
  if (repeated.length > 0)
    throw typeError(`fromCsv: header has ${quoted(repeated)} more than once`);
  return header;
}

/**
 * Starts a formula over CSV. Only the columns that the formula uses are read, and memory follows the
 * groups, not the file.
 *
 *     await fromCsv('sales.csv', { region: 'string', amount: decimal(15, 2) })
 *       .groupBy('region')
 *       .aggregate((r) => ({ due: r.amount.sum() }));
 */
export function fromCsv<const S extends Schema>(
  source: ByteSource,
  schema: S,
  options?: CsvOptions,
): Table<RowOfSchema<S>> {
  const where = 'fromCsv';
  refuseExtra(where, arguments, 3);
  const open = toChunks(where, source);
  if (typeof source === 'string' && /[\r\n]/.test(source))
    throw typeError(`${where}: a string is a path; pass the text itself as Buffer.from(text)`);
  const columns = toSchema(where, schema);
  const names = columns.map(({ name }) => name);
  const { repeated } = compareNames(names, names.map(folded));
  if (repeated.length > 0)
    throw typeError(`${where}: the names ${quoted(repeated)} differ only in letter case or spaces`);
  const given = toOptions(where, options, [...READ_OPTIONS, 'separator', 'header', 'encoding']);
  const settings = {
    names,
    separator: toSeparator(given.separator),
    header: toHeader(given.header, names),
    encoding: toEncoding(`${where}: encoding`, given.encoding),
    values: toReadSettings(where, given),
  };
  return tableOverSource(new CsvSource(open, columns, settings));
}
