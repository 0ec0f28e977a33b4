// A title such as `Customer;ACME` can hold every name of a short schema, and so pass for the header.
// This watches the first rows for a line that could be the true one. It looks at them as they come,
// because waiting for them all would hold up a slow source.

import { shown } from '../core/arguments';
import type { Blocks } from './blocks';
import { badCsv, HEADER_BYTES, HEADER_LINES } from './errors';
import { compareNames, folded, lineLength, SEPARATORS, type Expected, type Layout } from './header';
import { splitLine } from './splitter';

/** A line, and a way to split it that gives every name. */
interface Candidate {
  lineNumber: number;
  /** Undefined if the line is one field. */
  separator: string | undefined;
  fields: readonly string[];
}

const described = ({ lineNumber, separator, fields }: Candidate): string =>
  `line ${lineNumber} (${separator ? `${fields.length} fields, split by ${shown(separator)}` : 'one field'})`;

function ambiguous(first: Candidate, other: Candidate): Error {
  const names = 'put a name in the schema that only the true header has';
  const remedy =
    first.separator === other.separator ? names : `name the \`separator\`, or ${names}`;
  const problem = `the header could be ${described(first)} or ${described(other)}`;
  return badCsv(`${problem}; ${remedy}`, other.lineNumber);
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');

/** Finds a name at the end of a field. It stops at a quote in the name, which may be written twice. */
function patternOf(name: string, separator = SEPARATORS.join('')): RegExp {
  const [start] = folded(name).split('"');
  if (!start) return /^/;
  return new RegExp(`${escaped(start)}\\s*(?:$|["\r\n${escaped(separator.toLowerCase())}])`);
}

export class OtherHeaders {
  /** The last line that has been judged. */
  private judged = 0;
  /** A line that is as good a row as a header, such as `1,a|tags|b`. The next row decides. */
  private suspect: Candidate | undefined;
  private readonly patterns: RegExp[];

  constructor(
    private readonly header: Candidate,
    private readonly expected: Expected,
  ) {
    this.patterns = expected.names.map((name) => patternOf(name, expected.separator));
  }

  /** Gives undefined if the caller named the fields, so that the file has no header. */
  static of(layout: Layout, expected: Expected): OtherHeaders | undefined {
    const { headerLine: lineNumber, fields } = layout;
    if (lineNumber === undefined) return undefined;
    const separator = fields.length > 1 ? layout.separator : undefined;
    return new OtherHeaders({ lineNumber, separator, fields }, expected);
  }

  /** Throws if the header is in doubt. `blocks` is at the start of a row, on line `lineNumber`. */
  check(blocks: Blocks, lineNumber: number): void {
    if (lineNumber > HEADER_LINES) return;
    let bytes = blocks.bytes.subarray(0, Math.max(HEADER_BYTES - blocks.dropped, 0));
    const isLast = blocks.isLast && bytes.length === blocks.bytes.length;
    if (!this.suspect && !this.mentionsNames(bytes, HEADER_LINES - lineNumber + 1)) return;
    while (bytes.length > 0 && lineNumber <= HEADER_LINES) {
      const split = (separator: string): string[] =>
        splitLine(bytes, separator, isLast)?.fields ?? [];
      // Going by rows passes over the lines inside a quoted field.
      const row = splitLine(bytes, this.header.separator ?? SEPARATORS[0], isLast);
      if (!row) return;
      if (lineNumber > this.judged && (this.suspect || this.mentionsNames(bytes, row.lines))) {
        this.judge(row.fields, split, lineNumber);
        this.judged = lineNumber;
      }
      bytes = bytes.subarray(row.bytes);
      lineNumber += row.lines;
    }
  }

  /** Most files never repeat their names, and this spares them the splitting. */
  private mentionsNames(bytes: Buffer, lines: number): boolean {
    let end = 0;
    for (let line = 0; line < lines; line++) end += lineLength(bytes, end);
    const text = folded(bytes.toString('utf8', 0, end));
    return this.patterns.every((pattern) => pattern.test(text));
  }

  private judge(row: string[], split: (separator: string) => string[], lineNumber: number): void {
    if (row.length > 0 && !row.some(Boolean)) return;
    const { header, suspect, expected } = this;
    if (suspect?.separator && split(suspect.separator).length === suspect.fields.length) {
      throw ambiguous(header, suspect);
    }
    this.suspect = undefined;
    const [other] = (expected.separator ? [expected.separator] : SEPARATORS)
      .map((separator) => ({ separator, fields: split(separator).map(folded) }))
      .filter(({ fields }) => compareNames(expected.names, fields).missing.length === 0)
      .map(({ separator, fields }) => ({
        lineNumber,
        separator: fields.length > 1 ? separator : undefined,
        fields,
      }))
      .sort((a, b) => b.fields.length - a.fields.length);
    // A line that lacks the separator that was named is no header.
    if (!other || (expected.separator && !other.separator)) return;
    if (other.separator === header.separator && other.fields.length === header.fields.length)
      return;
    if (!header.separator || row.length !== header.fields.length) throw ambiguous(header, other);
    // A quote that is left over shows that the other separator lies inside a quoted field.
    if (!other.fields.some((field) => field.includes('"'))) this.suspect = other;
  }
}
