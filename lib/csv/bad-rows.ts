// Words the bad rows that the native reader has found in a block.

import type { BadRow } from '../execute/feeds/source';
import { inMiB, LONGEST_ROW } from './errors';

/** In the order of Flaw in native/host/text/csv_scanner.hpp. */
const FLAWS = ['none', 'field count', 'unclosed quote', 'after quote'] as const;

/** A bad row's numbers are those of BadRow in native/host/text/csv_tasks.cpp. */
const NUMBERS = 5;
const WHOLE_LINE = 2 ** 32 - 1;

const counted = (fields: number): string => `${fields} field${fields === 1 ? '' : 's'}`;

/** A stray quote can join good lines to a bad row, so the words say how many lines are left out with it. */
function badLine(flaw: number, fields: number, lines: number, wanted: number): string {
  const within = lines > 1 ? `, in a row that quotes carry over ${lines} lines` : '';
  if (FLAWS[flaw] === 'unclosed quote')
    return `A quote is not closed at the end of a field within ${inMiB(LONGEST_ROW)}${within}`;
  if (FLAWS[flaw] === 'after quote')
    return `A field goes on after its closing quote${within}; inside quotes, write a quote twice`;
  const what = lines > 1 ? `The row, which quotes carry over ${lines} lines,` : 'The line';
  return `${what} has ${counted(fields)}, and the header has ${wanted}`;
}

export type DescribeField = (column: number, verdict: number, start: number, end: number) => BadRow;

/** `found` lists the bad rows in order, and `fields` is the header's count. */
export function describeRow(
  found: Uint32Array,
  row: number,
  fields: number,
  describeField: DescribeField,
): BadRow {
  let [low, high] = [0, found.length / NUMBERS];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (found[middle * NUMBERS] < row) low = middle + 1;
    else high = middle;
  }
  const [, column, cause, first, second] = found.subarray(low * NUMBERS, (low + 1) * NUMBERS);
  if (column !== WHOLE_LINE) return describeField(column, cause, first, second);
  return { expression: badLine(cause, first, second, fields) };
}
