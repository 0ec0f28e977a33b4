// Gives each different string of a call one number, in all of its columns and literals. The strings
// are kept by native code (native/host/text/numbering.hpp), and these are the tasks that ask it.

import { StringTable } from '../../columns/string-table';
import { pieceOf, type Piece, type StringBytes } from '../../columns/strings';
import { encodeTexts, type Texts } from '../../columns/texts';
import { Task, TaskState, type TaskName } from '../../runtime/task';

/** In the order of Form in native/host/text/string_tasks.cpp. */
const FORMS = ['wtf8', 'utf8', 'large', 'views'];

/** A piece, and where its first number goes. */
export interface Placed {
  piece: Piece;
  at: number;
}

function addBytes(task: Task, strings: StringBytes): void {
  task.number(FORMS.indexOf(strings.form));
  if (strings.form === 'large') {
    task.read(strings.bytes).read(strings.offsets);
  } else if (strings.form === 'views') {
    task.read(strings.views).number(strings.buffers.length);
    for (const buffer of strings.buffers) task.read(buffer);
  } else {
    task.texts(strings.texts);
  }
}

/** From what the task of `spell` or `rank` has made. */
export function tableOf([ends, bytes]: ArrayBuffer[]): StringTable {
  const bounds = new Uint32Array(ends);
  const count = bounds.length - 1;
  return new StringTable({ count, bytes: new Uint8Array(bytes), bounds, step: 1 });
}

export class Numbering {
  /** Most calls have no strings, and never make it. */
  private state: TaskState | undefined;

  private other: Numbering | undefined;

  /** `where` is the public function, for errors. */
  constructor(readonly where: string) {}

  /** For strings that never meet these. It is closed with this one. */
  get apart(): Numbering {
    return (this.other ??= new Numbering(this.where));
  }

  /**
   * Unless it `adds` them, strings that have no number yet all get one that no string has. That is
   * enough to tell them from literals, so a stream need not keep them.
   */
  number(numbers: Uint32Array, adds: boolean, pieces: readonly Placed[]): Task {
    const task = this.task('numberStrings').write(numbers);
    task.number(Number(adds)).number(pieces.length);
    for (const { piece, at } of pieces) {
      const { rows, held, strings, validity } = piece;
      addBytes(task.number(at).number(rows).number(held), strings);
      if (validity?.bitmap) task.number(1).read(validity.bitmap).number(validity.start);
      else task.number(0);
    }
    return task;
  }

  /** `numbers` must hold each row's place among `texts`, which came from JavaScript. */
  numberRepeated(numbers: Uint32Array, adds: boolean, texts: Texts): Task {
    return this.task('numberRepeatedStrings').write(numbers).number(Number(adds)).texts(texts);
  }

  /**
   * A later program of the same job reads each number's place in the order of the strings, wherever
   * it has `standIn` as a table. The task spells the strings in that order, and then makes their numbers.
   */
  rank(standIn: Uint32Array): Task {
    return this.task('rankStrings').read(standIn);
  }

  /** Replaces numbers by their places in the order of the strings, and spells those in that order. */
  rankRows(numbers: Uint32Array): Task {
    return this.task('rankRows').write(numbers);
  }

  spell(first = 0, most = 2 ** 32): Task {
    return this.task('spellStrings').number(first).number(most);
  }

  /** Numbers the literals of a formula, at once. */
  numbersOf(literals: readonly string[]): Uint32Array {
    const numbers = new Uint32Array(literals.length);
    const piece = pieceOf(encodeTexts(literals), 'wtf8');
    this.number(numbers, true, [{ piece, at: 0 }]).runNow(this.where);
    return numbers;
  }

  /** One string, at once, for an error. Undefined if it was not kept. */
  at(number: number): string | undefined {
    const table = tableOf(this.spell(number, 1).runNow(this.where));
    return table.length > 0 ? table.at(0) : undefined;
  }

  /** All the strings, at once. */
  table(): StringTable {
    return tableOf(this.spell().runNow(this.where));
  }

  /** Frees the strings without waiting for the collector. */
  close(): void {
    this.state?.close();
    this.other?.close();
  }

  private task(name: TaskName): Task {
    return new Task(name).state((this.state ??= new TaskState()));
  }
}
