// Calls the native splitter, in native/host/text/csv_tasks.cpp.

import { Task } from '../runtime/task';
import { LONGEST_ROW } from './errors';

/** Starts a task with its text. The bytes begin where a line does. */
export function withText(task: Task, separator: string | undefined, isLast: boolean): Task {
  return task
    .number(Number(isLast))
    .number(separator?.charCodeAt(0) ?? 0)
    .number(LONGEST_ROW);
}

export interface Line {
  /** None if a quote is out of place. */
  fields: string[];
  /** Its length, with its line end. */
  bytes: number;
  /** More than one if there are line ends inside its quotes. */
  lines: number;
}

/** Splits the first line. Gives undefined if that depends on bytes that have yet to come. */
export function splitLine(bytes: Buffer, separator: string, isLast: boolean): Line | undefined {
  const task = withText(new Task('splitCsvLine').read(bytes), separator, isLast);
  const [made] = task.runNow('fromCsv');
  if (!made) return undefined;
  const numbers = new Uint32Array(made);
  const fields: string[] = [];
  for (let i = 2; i < numbers.length; i += 3) {
    const text = bytes.toString('utf8', numbers[i], numbers[i + 1]);
    fields.push(numbers[i + 2] ? text.replaceAll('""', '"') : text);
  }
  return { fields, bytes: numbers[0], lines: numbers[1] };
}
