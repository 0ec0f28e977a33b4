// Native work on text: the name of a function in native/host/text/tasks.cpp, and its arguments. The
// function takes them in the order in which they are added here.

import { encodeTexts, type Texts } from '../columns/texts';
import { faultError, native } from '../core/failures';
import { Access } from '../program/format';
import { binding } from './binding';
import { hostDevice } from './host';
import { Message, type TaskArguments } from './message';

// prettier-ignore
export type TaskName =
  // Strings.
  | 'numberStrings'
  | 'numberRepeatedStrings'
  | 'rankStrings'
  | 'rankRows'
  | 'spellStrings'
  | 'writeUtf8'

  // Values.
  | 'readValues'

  // CSV.
  | 'splitCsvLine'
  | 'readCsvBlock';

const collected = new FinalizationRegistry((id: number) => binding().closeState(id));

/** Native memory that lasts from one task to the next, until it is closed or collected. */
export class TaskState {
  readonly id = binding().openState();

  constructor() {
    collected.register(this, this.id, this);
  }

  /** A job that is using it keeps it until it has ended. */
  close(): void {
    if (collected.unregister(this)) binding().closeState(this.id);
  }
}

export class Task implements TaskArguments {
  readonly arrays: ArrayBufferView[] = [];
  readonly access: number[] = [];
  readonly numbers: number[] = [];
  held: TaskState | undefined;

  constructor(readonly name: TaskName) {}

  /** `array` is a typed array, as is that of `write`. */
  read(array: ArrayBufferView): this {
    this.arrays.push(array);
    this.access.push(Access.read);
    return this;
  }

  /** The task also sees what the array holds beforehand. */
  write(array: ArrayBufferView): this {
    this.arrays.push(array);
    this.access.push(Access.read | Access.written);
    return this;
  }

  number(value: number): this {
    this.numbers.push(value);
    return this;
  }

  text(text: string): this {
    return this.read(encodeTexts([text]).bytes);
  }

  texts({ bytes, bounds, step, count }: Texts): this {
    return this.read(bytes).read(bounds).number(step).number(count);
  }

  state(state: TaskState): this {
    this.held = state;
    return this;
  }

  /** Runs it on this thread and the host's others, outside any queue. Gives what it has made. */
  runNow(where: string): ArrayBuffer[] {
    hostDevice();
    const message = new Message(undefined);
    message.task(this);
    const { memories, commands } = message;
    const ending = native(where, () => binding().runNow(memories, message.numbers(), commands));
    if (typeof ending === 'number') return [];
    if ('fault' in ending) throw faultError(where, ending);
    return ending.made?.[0] ?? [];
  }
}
