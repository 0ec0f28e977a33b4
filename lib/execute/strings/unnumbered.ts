// The strings that a run has read, until its next job numbers them. Bytes are numbered by commands of
// that job. JavaScript's strings must first be encoded on this thread; if that takes long, the job
// keeps its place in line and waits, while they are encoded in slices and numbered on another queue.

import { spanOf, spanOver, type Span } from '../../columns/column';
import type { Piece, Strings } from '../../columns/strings';
import { hostDevice } from '../../runtime/host';
import type { Job } from '../../runtime/job';
import { JobQueue } from '../../runtime/job-queue';
import { giveBack, lendArray } from '../../runtime/lent-arrays';
import { Pace } from '../../runtime/pace';
import { newResultArray } from '../../runtime/results';
import type { Task } from '../../runtime/task';
import { tasksOfList } from './lists';
import type { Numbering, Placed } from './numbering';

type Read = (what: string, strings: Strings, rows: number) => Span;

/** Gives the numbers of a chunk's strings. `what` is how errors name the chunk. */
export interface StringReader {
  /** They are written just before the run's next program, and last until its rows have run. */
  rows: Read;
  /** They are written then too, and last for as long as they are held. */
  table: Read;
  /** For numbers that JavaScript has to read. */
  now: Read;
}

type Slices = Iterator<Task, void>;

/** How errors name some strings, what numbers them, and whether that keeps them. */
interface Use {
  what: string;
  numbering: Numbering;
  adds: boolean;
}

/** One array for the numbers of many small chunks, which one task then shares among the threads. */
interface Room extends Use {
  whole: Span;
  used: number;
  pieces: Placed[];
}

const LARGEST_SHARED_ROOM = 2 ** 20;

function place(placed: Placed[], pieces: readonly Piece[], at: number): Placed[] {
  for (const piece of pieces) {
    placed.push({ piece, at });
    at += piece.rows;
  }
  return placed;
}

/** Numbers strings on this thread, for a function that does not wait. */
export function numberNow(
  numbering: Numbering,
  what: string,
  strings: Strings,
  rows: number,
  adds = true,
): Uint32Array {
  const numbers = newResultArray(what, 'u32', rows);
  const tasks =
    'list' in strings
      ? tasksOfList(numbering, strings, numbers, adds)
      : [numbering.number(numbers, adds, place([], strings.pieces, 0))];
  for (const task of tasks) task.runNow(what);
  return numbers;
}

/** Adds the tasks of slices to a job, until it is time for a rest. False if there are no more. */
function addSlices(job: Job, lists: Slices[], pace: Pace): boolean {
  while (lists.length > 0) {
    if (pace.isDue) return true;
    const next = lists[0].next();
    if (next.done) lists.shift();
    else job.task(next.value);
  }
  return false;
}

let sideQueue: JobQueue | undefined;

async function numberAside(waiting: Job, lists: Slices[], pace: Pace): Promise<void> {
  let earlier: Promise<unknown> | undefined;
  for (let hasMore = true; hasMore;) {
    await pace.rest();
    const job = waiting.sibling((sideQueue ??= new JobQueue(hostDevice())), hostDevice());
    hasMore = addSlices(job, lists, pace);
    const running = job.run();
    // If the call ends for another reason, this is never awaited.
    running.catch(() => {});
    // Native code works on one turn's slices while the next are encoded, but gets no further behind.
    await earlier;
    earlier = running;
  }
  await earlier;
}

/** The strings of the rows that run together. */
export class TakenStrings {
  private readonly rooms: Room[] = [];
  private readonly lists: Slices[] = [];
  private readonly lent: Uint32Array[] = [];
  /** By column. */
  private readonly latestRooms = new Map<Use, Room>();

  /** The strings' numbers will be at the start of `numbers`. */
  add(numbers: Uint32Array, use: Use, strings: Strings, rows = numbers.length): Span {
    const whole = spanOver(numbers);
    if ('list' in strings) this.lists.push(tasksOfList(use.numbering, strings, numbers, use.adds));
    else this.rooms.push({ ...use, whole, used: rows, pieces: place([], strings.pieces, 0) });
    return spanOf(whole.storage, rows);
  }

  /** The next chunk of a column. */
  addRows(column: Use, what: string, strings: Strings, rows: number): Span {
    const room = 'pieces' in strings ? this.latestRooms.get(column) : undefined;
    if ('pieces' in strings && room && room.used + rows <= room.whole.length) {
      room.what = column.what;
      place(room.pieces, strings.pieces, room.used);
      room.used += rows;
      return { storage: room.whole.storage, start: room.used - rows, length: rows };
    }
    const ahead = Math.min(4 * (room?.whole.length ?? 0), LARGEST_SHARED_ROOM);
    const numbers = lendArray(what, 'u32', Math.max(rows, ahead));
    this.lent.push(numbers);
    const span = this.add(numbers, { ...column, what }, strings, rows);
    if ('pieces' in strings) this.latestRooms.set(column, this.rooms[this.rooms.length - 1]);
    return span;
  }

  /** Has the job number them before its next command, unless an earlier job has done so. */
  numberIn(job: Job): void {
    for (const { what, numbering, adds, whole, pieces } of this.rooms.splice(0)) {
      const task = numbering.number(whole.storage.array as Uint32Array, adds, pieces);
      job.task(task, undefined, what);
    }
    const [lists, pace] = [this.lists.splice(0), new Pace(job.signal)];
    if (addSlices(job, lists, pace)) job.waitFor(() => numberAside(job, lists, pace));
  }

  /** If `running` fails, a job may still be writing the numbers, so they are left to the collector. */
  async recycledAfter<T>(running: Promise<T>): Promise<T> {
    const outcome = await running;
    this.lent.forEach(giveBack);
    return outcome;
  }
}

export class Unnumbered {
  private next: TakenStrings | undefined;

  /** For one column. See `Numbering.number` for `adds`. */
  readerFor(label: string, numbering: Numbering, adds: boolean): StringReader {
    const column = { what: `${numbering.where}: ${label}`, numbering, adds };
    const next = (): TakenStrings => (this.next ??= new TakenStrings());
    return {
      rows: (what, strings, rows) => next().addRows(column, what, strings, rows),
      table: (what, strings, rows) =>
        next().add(newResultArray(what, 'u32', rows), { ...column, what }, strings),
      now: (what, strings, rows) => spanOver(numberNow(numbering, what, strings, rows, adds)),
    };
  }

  take(): TakenStrings | undefined {
    const { next } = this;
    this.next = undefined;
    return next;
  }
}
