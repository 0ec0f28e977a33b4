// A job in the form that the addon reads. Records travel as numbers in one typed array, because
// reading an object's fields from native code would cost a small call more than its arithmetic.

import { typeError } from '../core/arguments';
import { FACTS } from '../core/element-types';
import { LogicError } from '../core/errors';
import { hostStorage, type Storage } from '../columns/column';
import { snapshot } from '../columns/host-arrays';
import * as format from '../program/format';
import type { Memory, Command } from './binding';
import type { Execution, Segment } from './execution';

const { Access, NONE } = format;

/** The addon copies what it needs before it returns, so all but large jobs share this. */
const shared = new Float64Array(4096);

interface Attached {
  /** Where its command is. */
  command: number;
  execution: Execution;
  /** The region of each output, and then of each input of each segment. */
  regions: number[];
}

/** What a Task is to a message. */
export interface TaskArguments {
  name: string;
  arrays: ArrayBufferView[];
  /** By array. */
  access: number[];
  numbers: number[];
  held: { id: number } | undefined;
}

interface Named {
  command: { name: string; at: number };
  /** Its record, and what follows that. A task's is a TaskRecord of native/binding/job_reader.cpp. */
  record: Iterable<number> & { length: number };
}

function sizeOf({ program, outputs, segments }: Execution): number {
  return (
    format.EXECUTION_RECORD_SIZE +
    program.instructions.length * format.INSTRUCTION_SIZE +
    outputs.length * format.OUTPUT_RECORD_SIZE +
    segments.length * (format.SEGMENT_RECORD_SIZE + program.inputs * format.INPUT_RECORD_SIZE)
  );
}

function writeExecution(
  to: Float64Array,
  at: number,
  { execution, regions }: Attached,
  compiles: boolean,
): number {
  const { program, outputs, segments } = execution;
  at = format.writeExecutionRecord(to, at, {
    instructions: program.instructions.length,
    inputs: program.inputs,
    outputs: outputs.length,
    segments: segments.length,
    firstRow: execution.firstRow ?? 0,
    skipFailures: execution.skipFailures ? 1 : 0,
    carry: execution.carry ?? NONE,
    last: execution.last === false ? 0 : 1,
    timed: execution.timed ? 1 : 0,
    compiles: compiles ? 1 : 0,
  });
  for (const instruction of program.instructions) at = format.writeInstruction(to, at, instruction);
  let next = 0;
  while (next < outputs.length) at = format.writeOutputRecord(to, at, { region: regions[next++] });
  for (const { rows, inputs } of segments) {
    at = format.writeSegmentRecord(to, at, { rows });
    for (let i = 0; i < program.inputs; i++) {
      const input = inputs[i];
      const record = {
        region: regions[next++],
        start: input?.start ?? 0,
        length: input?.length ?? 0,
      };
      at = format.writeInputRecord(to, at, record);
    }
  }
  return at;
}

export class Message {
  readonly memories: Memory[] = [];
  readonly commands: Command[] = [];
  private readonly regions: format.RegionRecord[] = [];
  private readonly executions: Attached[] = [];
  /** The empty arrays of tasks. A task may put memory in such a region, which a program then reads. */
  private readonly standIns = new Map<object, number>();
  private readonly named: Named[] = [];

  /** `jobQueue` is the one that its device arrays must belong to. */
  constructor(private readonly jobQueue: { compilesFormulas: boolean } | undefined) {}

  region(memory: Memory, bytes: number, access: number): number {
    this.memories.push(memory);
    return this.regions.push({ bytes, access }) - 1;
  }

  /** Makes the array a region, and returns the region's index. */
  attach({ what, type, length, memory, jobQueue, resizable }: Storage, access: number): number {
    const bytes = length * FACTS[type].bytes;
    if (jobQueue && jobQueue !== this.jobQueue) {
      throw new LogicError(`${what} belongs to another queue`, 'ERR_WRONG_QUEUE');
    }
    if (!resizable) return this.region(memory, bytes, access);
    if (access & Access.written) {
      throw typeError(`${what} cannot be written: its buffer is resizable`);
    }
    return this.region(snapshot(memory as ArrayBufferView, bytes), bytes, access);
  }

  execute(execution: Execution): void {
    const regions = execution.outputs.map((output) =>
      output
        ? this.attach(output.storage, Access.written | (output.fresh ? Access.fresh : 0))
        : NONE,
    );
    const count = execution.program.inputs;
    let before: Segment['inputs'] = [];
    for (const { inputs } of execution.segments) {
      for (let i = 0; i < count; i++) {
        const storage = inputs[i]?.storage;
        if (!storage) regions.push(NONE);
        // Neighbours often share an array, such as a table, or one that they are both slices of.
        else if (storage === before[i]?.storage) regions.push(regions[regions.length - count]);
        else regions.push(this.standIns.get(storage.array) ?? this.attach(storage, Access.read));
      }
      before = inputs;
    }
    this.executions.push({ command: this.commands.push(0) - 1, execution, regions });
  }

  task({ name, arrays, access, numbers, held }: TaskArguments): void {
    const record = [held?.id ?? NONE, arrays.length, numbers.length];
    arrays.forEach((array, i) => record.push(this.taskRegion(array, access[i])));
    for (const number of numbers) record.push(number);
    this.add(name, record);
  }

  add(name: string, record: Named['record']): void {
    const command = { name, at: 0 };
    this.commands.push(command);
    this.named.push({ command, record });
  }

  private taskRegion(array: ArrayBufferView, access: number): number {
    const region = this.attach(hostStorage('an array', array) as Storage, access);
    if (array.byteLength === 0) this.standIns.set(array, region);
    return region;
  }

  /** Valid until the next message is asked for its own. It also completes `commands`. */
  numbers(): Float64Array {
    let size = this.regions.length * format.REGION_RECORD_SIZE;
    for (const { execution } of this.executions) size += sizeOf(execution);
    for (const { record } of this.named) size += record.length;
    const numbers = size <= shared.length ? shared : new Float64Array(size);
    let at = 0;
    for (const region of this.regions) at = format.writeRegionRecord(numbers, at, region);
    for (const attached of this.executions) {
      this.commands[attached.command] = at;
      at = writeExecution(numbers, at, attached, this.jobQueue?.compilesFormulas ?? false);
    }
    for (const { command, record } of this.named) {
      command.at = at;
      for (const number of record) numbers[at++] = number;
    }
    return numbers;
  }
}
