// Finds the header, and with it the separator and the place of each column.

import { isUtf8 } from 'node:buffer';
import { listed, shown } from '../core/arguments';
import { Pace } from '../runtime/pace';
import type { Blocks } from './blocks';
import { badCsv, HEADER_BYTES, HEADER_LINES, inMiB } from './errors';
import { splitLine, type Line } from './splitter';

export const SEPARATORS = [',', ';', '\t', '|'];
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const [RETURN, LINE_FEED] = Buffer.from('\r\n');

/** What is known of a file before it is read. */
export interface Expected {
  /** The schema's. */
  names: readonly string[];
  separator: string | undefined;
  /** The names of the fields, if the file has no header. */
  header: readonly string[] | undefined;
}

export interface Layout {
  /** Undefined if each line is one field. */
  separator: string | undefined;
  /** The name of each field, as `folded` gives it. */
  fields: readonly string[];
  /** The lines before the first row. */
  lines: number;
  /** The line on which the header starts, if the file has one. */
  headerLine?: number;
}

/** A name without what does not count in comparing it. */
export const folded = (name: string): string => name.trim().toLowerCase().normalize();

export const quoted = (names: readonly string[]): string => listed(names.map(shown));

/** Those of `names` that are not among the folded `fields`, and those that are there more than once. */
export function compareNames(
  names: readonly string[],
  fields: readonly string[],
): Record<'missing' | 'repeated', string[]> {
  const counts = new Map(names.map((name) => [folded(name), 0]));
  for (const field of fields) {
    const count = counts.get(field);
    if (count !== undefined) counts.set(field, count + 1);
  }
  return {
    missing: names.filter((name) => counts.get(folded(name)) === 0),
    repeated: names.filter((name) => (counts.get(folded(name)) as number) > 1),
  };
}

/** The bytes from `start` to just after the next line end, whatever the quotes, or else to the end. */
export function lineLength(bytes: Buffer, start: number): number {
  let end = start;
  while (end < bytes.length && bytes[end] !== RETURN && bytes[end] !== LINE_FEED) end++;
  end += bytes[end] === RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1;
  return Math.min(end, bytes.length) - start;
}

interface Reading extends Line {
  separator: string;
  lineNumber: number;
  start: number;
}

/** Gives the ways to split each of the first lines, those with the most fields first. */
async function* firstLines(blocks: Blocks, separators: string[]): AsyncGenerator<Reading[]> {
  const pace = new Pace(blocks.signal);
  let start = 0;
  // Quotes can carry every line on to the end, so bytes count each time that they are split.
  let searched = 0;
  for (let lineNumber = 1; lineNumber <= HEADER_LINES && searched < HEADER_BYTES;) {
    if (pace.isDue) await pace.rest();
    const bytes = blocks.bytes.subarray(start, HEADER_BYTES);
    const isCut = blocks.bytes.length > HEADER_BYTES;
    const readings = separators.flatMap((separator) => {
      const line = splitLine(bytes, separator, blocks.isLast && !isCut);
      return line ? [{ ...line, separator, lineNumber, start }] : [];
    });
    if (readings.length < separators.length && !isCut) {
      await blocks.extend();
      continue;
    }
    if (readings.length === 0 || bytes.length === 0) return;
    yield readings.sort((a, b) => b.fields.length - a.fields.length);
    searched += Math.max(...readings.map((reading) => reading.bytes));
    // A title need not be CSV, so it ends with its line, whatever quotes it has.
    start += lineLength(bytes, 0);
    lineNumber++;
  }
}

interface Nearest {
  reading: Reading;
  missing: string[];
}

function noHeader(names: readonly string[], nearest: Nearest | undefined, bytes: Buffer): Error {
  const problem = `there is no header with ${quoted(nearest?.missing ?? names)}`;
  if (bytes.length === 0) return badCsv(`${problem}: the source is empty`);
  const searched = bytes.subarray(0, HEADER_BYTES);
  const wholeLines = searched.subarray(0, searched.lastIndexOf(LINE_FEED) + 1 || undefined);
  const hints = [`It is looked for in the first ${HEADER_LINES} lines and ${inMiB(HEADER_BYTES)}`];
  if (searched.includes(0) || !isUtf8(wholeLines)) {
    hints.push('The source is not UTF-8 text: name its `encoding`, or unpack it');
  } else {
    const { lineNumber, fields } = nearest?.reading ?? {};
    if (fields) hints.unshift(`Line ${lineNumber} has ${quoted(fields)}`);
    hints.push('See the options `header` and `separator`');
  }
  return badCsv([problem, ...hints].join('. '));
}

async function findHeader(blocks: Blocks, { names, separator }: Expected): Promise<Layout> {
  const layoutAt = (header: Reading): Layout => {
    blocks.drop(header.start + header.bytes);
    return {
      separator: header.fields.length > 1 ? header.separator : separator,
      fields: header.fields.map(folded),
      lines: header.lineNumber - 1 + header.lines,
      headerLine: header.lineNumber,
    };
  };
  let nearest: Nearest | undefined;
  // A line that lacks the named separator is the header only if no later one has that and the names.
  let lone: Reading | undefined;
  let rowEnd = 0;
  for await (const readings of firstLines(blocks, separator ? [separator] : SEPARATORS)) {
    // Beneath such a line, those inside a quoted field are text.
    if (lone && readings[0].start < rowEnd) continue;
    rowEnd = readings[0].start + readings[0].bytes;
    for (const reading of readings.filter(({ fields }) => fields.some(Boolean))) {
      const { lineNumber } = reading;
      const fields = reading.fields.map(folded);
      const { missing, repeated } = compareNames(names, fields);
      if (!nearest || missing.length < nearest.missing.length) nearest = { reading, missing };
      if (missing.length > 0) continue;
      if (repeated.length > 0) {
        const problem = `the header on line ${lineNumber} has ${quoted(repeated)} more than once`;
        throw badCsv(problem, lineNumber);
      }
      if (!separator || fields.length > 1) return layoutAt(reading);
      lone ??= reading;
    }
  }
  if (lone) return layoutAt(lone);
  throw noHeader(names, nearest, blocks.bytes);
}

/** The separator that gives the first line with so many fields. With no such line, the rows say so. */
async function findSeparator(blocks: Blocks, count: number): Promise<string> {
  for await (const readings of firstLines(blocks, SEPARATORS)) {
    const fitting = readings.filter(({ fields }) => fields.length === count);
    if (fitting.length === 0) continue;
    const [{ separator, lineNumber }, other] = fitting;
    if (!other) return separator;
    throw badCsv(
      `line ${lineNumber} has ${count} fields whether it is split by ${shown(separator)} or by ` +
        `${shown(other.separator)}; name the \`separator\``,
      lineNumber,
    );
  }
  return SEPARATORS[0];
}

/** Leaves `blocks` at the first row. */
export async function readLayout(blocks: Blocks, expected: Expected): Promise<Layout> {
  const { length } = BYTE_ORDER_MARK;
  while (blocks.bytes.length < length && !blocks.isLast) await blocks.extend();
  if (BYTE_ORDER_MARK.equals(blocks.bytes.subarray(0, length))) blocks.drop(length);
  const { header } = expected;
  if (!header) return findHeader(blocks, expected);
  let { separator } = expected;
  if (header.length > 1) separator ??= await findSeparator(blocks, header.length);
  return { separator, fields: header.map(folded), lines: 0 };
}
