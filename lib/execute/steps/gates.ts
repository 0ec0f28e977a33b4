// `distinct`, `countDistinct` and `limit`. What they do to a row depends on the rows before it, which a
// program's threads cannot see. So before each job, the part of the program that leads up to such a step
// is run by itself, to find the rows that get there. It raises nothing: the whole program does that, in order.

import { bytesFor } from '../../columns/bitmaps';
import { spanOf, type Chunk, type Span, type Storage } from '../../columns/column';
import type { Program } from '../../program/program';
import { Node, POSITION } from '../../program/terms';
import type { Segment } from '../../runtime/execution';
import type { Formula } from '../formula';
import { Carry, type Gate, type Passage } from '../gate';
import { firstRowsOf, rowsIn } from '../segments';
import type { Call } from './call';

/** A formula's program as far as it has been built, which then stores some values of the rows that it keeps. */
class LeadUp {
  private readonly program: Program;
  private readonly carry = new Carry();

  constructor(
    private readonly call: Call,
    { lowering }: Formula,
    private readonly nodes: readonly Node[],
  ) {
    const values = nodes.map((node) => lowering.value(node));
    const program = (this.program = lowering.program.copy());
    nodes.forEach(({ type, canBeNull }, i) => {
      const column = program.newOutput();
      const validity = canBeNull ? program.newOutput() : undefined;
      program.emit('store', type, { a: values[i], column, validity });
    });
  }

  /** Gives a chunk for each node. */
  async run(segments: Segment[], passage: Passage, onDevice: boolean): Promise<Chunk<Span>[]> {
    const { call, program } = this;
    const { firstRow, last } = passage;
    const [job, room] = [passage.newJob(), rowsIn(segments)];
    const arrays = this.nodes.map(({ type, canBeNull }) => [
      call.newArray(job, type, room, onDevice),
      ...(canBeNull ? [call.newArray(job, 'u8', bytesFor(room), onDevice)] : []),
    ]);
    const outputs = arrays.flat().map((storage) => ({ storage, fresh: true }));
    const [carry, { timed }] = [this.carry.for(job, last), call];
    job.execute({ program, segments, outputs, firstRow, skipFailures: true, carry, last, timed });
    const { rows } = await call.run(job);
    return arrays.map(([values, validity]) => ({
      rows,
      values: spanOf(values, rows),
      validity: validity && spanOf(validity, rows),
    }));
  }

  close(): void {
    this.carry.close();
  }
}

/** Tells the rows that are the first to get here with their `keys`. */
export class FirstOfEachKey implements Gate {
  readonly isShut = false;
  /** A condition that is true in those rows. */
  readonly node = new Node('load', 'u8', { column: { owner: this, part: 'values' } });
  private readonly leadUp: LeadUp;
  private readonly seen = new Carry();

  constructor(
    private readonly call: Call,
    private readonly formula: Formula,
    keys: readonly Node[],
  ) {
    this.leadUp = new LeadUp(call, formula, [POSITION, ...keys]);
    formula.gates.push(this);
  }

  async pass(segments: Segment[], passage: Passage): Promise<Segment[]> {
    const { call } = this;
    const { firstRow, last } = passage;
    // The jobs of a stream would pile up arrays on a device.
    const onDevice = call.onDevice && last;
    const [{ rows, values: positions }, ...keys] = await this.leadUp.run(
      segments,
      passage,
      onDevice,
    );
    const job = passage.newJob();
    const firsts = call.newArray(job, 'u8', rowsIn(segments), onDevice);
    const carry = this.seen.for(job, last);
    job.index({ rows, keys, firsts, positions, firstRow, carry, timed: call.timed });
    await call.run(job);
    this.give(segments, firsts);
    return segments;
  }

  close(): void {
    this.leadUp.close();
    this.seen.close();
  }

  private give(segments: Segment[], storage: Storage): void {
    const at = this.formula.lowering.inputs.findIndex(({ owner }) => owner === this);
    let start = 0;
    for (const { rows, inputs } of segments) {
      inputs[at] = { storage, start, length: rows };
      start += rows;
    }
  }
}

/** Ends the rows with the one that is the last of `room` to get here. */
export class Limit implements Gate {
  /** Not needed if every row gets here. */
  private readonly leadUp: LeadUp | undefined;

  constructor(
    call: Call,
    private readonly formula: Formula,
    private room: number,
    losesRows: boolean,
  ) {
    if (losesRows) this.leadUp = new LeadUp(call, formula, [POSITION]);
  }

  get isShut(): boolean {
    return this.room === 0;
  }

  async pass(segments: Segment[], passage: Passage): Promise<Segment[]> {
    const { room } = this;
    const [kept] = (room > 0 && (await this.leadUp?.run(segments, passage, false))) || [];
    this.room -= Math.min(room, kept?.rows ?? rowsIn(segments));
    if (this.room > 0) return segments;
    const positions = kept?.values.storage.array as BigInt64Array | undefined;
    const rows = positions ? Number(positions[room - 1]) - passage.firstRow + 1 : room;
    return firstRowsOf(segments, this.formula.lowering.inputs, rows);
  }

  close(): void {
    this.leadUp?.close();
  }
}
