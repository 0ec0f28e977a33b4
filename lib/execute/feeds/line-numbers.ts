// Remembers where a file's rows start, for the errors of steps that come after it has been read.

/** It keeps only the rows that do not start on the line after the row before. */
export class LineNumbers {
  private readonly rows: number[] = [];
  private readonly lines: number[] = [];

  /** The next slice, whose first row is `firstRow`. */
  add(firstRow: number, rows: number, lineOf: (row: number) => number): void {
    for (let from = 0; from < rows;) {
      const ahead = lineOf(from) - from;
      this.rows.push(firstRow + from);
      this.lines.push(lineOf(from));
      from = firstWhere(from, rows, (row) => lineOf(row) - row > ahead);
    }
  }

  at(row: number): number | undefined {
    const { rows, lines } = this;
    const at = firstWhere(0, rows.length, (i) => rows[i] > row) - 1;
    return at < 0 ? undefined : lines[at] + row - rows[at];
  }
}

/** The first number below `end` that passes a test which all the later ones pass too, or else `end`. */
function firstWhere(begin: number, end: number, passes: (n: number) => boolean): number {
  while (begin < end) {
    const middle = Math.floor((begin + end) / 2);
    if (passes(middle)) end = middle;
    else begin = middle + 1;
  }
  return end;
}
