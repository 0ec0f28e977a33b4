// The limits of a CSV file, and the error for a file that cannot be read on.

import { DomainError } from '../core/errors';

/** The most bytes in a row, with its line end and any that are inside its quotes. */
export const LONGEST_ROW = 2 ** 24;

/** The header must start within so many lines, and end within so many bytes. */
export const HEADER_LINES = 100;
export const HEADER_BYTES = 2 ** 20;

export const inMiB = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

export const badCsv = (problem: string, lineNumber?: number): DomainError =>
  new DomainError(`fromCsv: ${problem}`, { code: 'ERR_BAD_CSV', lineNumber });
