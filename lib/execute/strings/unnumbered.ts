// The strings that a run has read, until its next job numbers them. Bytes are numbered by commands of
// that job. JavaScript's strings must first be encoded on this thread; if that takes long, the job
// keeps its place in line and waits, while they are encoded in slices and numbered on another queue.

import { spanOver, type Span } from '../../columns/column';
import type { Piece, Strings } from '../../columns/strings';
import { hostDevice } from '../../runtime/host';
import { Job } from '../../runtime/job';
import { JobQueue } from '../../runtime/job-queue';
import { Pace } from '../../runtime/pace';
import { newResultArray } from '../../runtime/results';
import type { Task } from '../../runtime/task';
import { tasksOfList } from './lists';
import type { Numbering, Placed } from './numbering';

/** Gives the numbers of a chunk's strings. `what` is how errors name the chunk. */
export interface StringReader {
  /** They are written just before the run's next program reads them. */
  later(what: string, strings: Strings, rows: number): Span;
  /** For numbers that JavaScript has to read. */
  now(what: string, strings: Strings, rows: number): Span;
}

type Slices = Iterator<Task, void>;

/** One array for the numbers of many small chunks, which one task then shares among the threads. */
interface Room {
  what: string;
  adds: boolean;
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

async function numberAside({ where, signal }: Job, lists: Slices[], pace: Pace): Promise<void> {
  let earlier: Promise<unknown> | undefined;
  for (let hasMore = true; hasMore;) {
    await pace.rest();
    const job = new Job(where, (sideQueue ??= new JobQueue(hostDevice())), hostDevice(), signal);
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

export class Unnumbered {
  private rooms: Room[] = [];
  private lists: Slices[] = [];

  constructor(private readonly numbering: Numbering) {}

  /** For one column. See `Numbering.number` for `adds`. */
  readerFor(label: string, adds: boolean): StringReader {
    const { numbering } = this;
    let room: Room | undefined;
    return {
      now: (what, strings, rows) => spanOver(numberNow(numbering, what, strings, rows, adds)),
      later: (what, strings, rows) => {
        if ('list' in strings) {
          const numbers = newResultArray(what, 'u32', rows);
          this.lists.push(tasksOfList(numbering, strings, numbers, adds));
          return spanOver(numbers);
        }
        // A room that a job has taken has no pieces, and is not used again.
        const earlier = room?.pieces.length ? room.whole.length : 0;
        if (room && earlier > 0 && room.used + rows <= earlier) {
          room.what = `${numbering.where}: ${label}`;
        } else {
          const length = Math.max(rows, Math.min(4 * earlier, LARGEST_SHARED_ROOM));
          const whole = spanOver(newResultArray(what, 'u32', length));
          this.rooms.push((room = { what, adds, whole, used: 0, pieces: [] }));
        }
        place(room.pieces, strings.pieces, room.used);
        room.used += rows;
        return { storage: room.whole.storage, start: room.used - rows, length: rows };
      },
    };
  }

  /** Has the job number all that has been read, before its next command. */
  addTo(job: Job): void {
    const { rooms, lists, numbering } = this;
    if (rooms.length === 0 && lists.length === 0) return;
    [this.rooms, this.lists] = [[], []];
    for (const { what, adds, whole, pieces } of rooms) {
      const task = numbering.number(whole.storage.array as Uint32Array, adds, pieces.splice(0));
      job.task(task, undefined, what);
    }
    const pace = new Pace(job.signal);
    if (addSlices(job, lists, pace)) job.waitFor(() => numberAside(job, lists, pace));
  }
}
