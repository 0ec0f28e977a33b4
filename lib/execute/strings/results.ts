import type { StringTable } from '../../columns/string-table';
import { Pace } from '../../runtime/pace';

const ROWS_IN_A_SLICE = 2 ** 11;

/** The strings of a result as a plain array. Many are decoded in slices. */
export async function listOf(table: StringTable, numbers: Uint32Array): Promise<string[]> {
  const list = new Array<string>(numbers.length);
  const pace = new Pace();
  for (let from = 0; from < numbers.length; from += ROWS_IN_A_SLICE) {
    if (pace.isDue) await pace.rest();
    table.fill(list, numbers, from, Math.min(from + ROWS_IN_A_SLICE, numbers.length));
  }
  return list;
}
