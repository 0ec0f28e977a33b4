// The record batches of a source of Arrow IPC, as a stream that `from` takes.

import type { RecordBatch, RecordBatchReader } from 'apache-arrow';
import { toChunks, type Chunks } from '../../streams/bytes';
import type { Library, Loader } from '../library';
import { messagesOf, type Message } from './messages';
import { decoding } from './metadata';

/** Hands whole messages to one of apache-arrow's synchronous readers, which keeps the dictionaries. */
class Decoder {
  private readonly pieces: Uint8Array[] = [];
  private reader: RecordBatchReader | undefined;

  constructor(private readonly arrow: Library) {}

  add({ metadata, body }: Message): void {
    const prefix = new Uint8Array(Int32Array.of(-1, metadata.length).buffer);
    // The reader always takes one piece more than it needs, and stops for good if there is none.
    this.pieces.push(prefix, metadata, body, new Uint8Array(0));
  }

  /** The batch that was added last. If a schema was added and no batch, it is one with no rows. */
  decode(): RecordBatch {
    this.reader ??= this.arrow.RecordBatchReader.from(this.drain());
    const { done, value } = this.reader.next() as IteratorResult<RecordBatch, undefined>;
    if (done) throw new Error('a batch is missing');
    return value;
  }

  private *drain(): Generator<Uint8Array> {
    for (let piece; (piece = this.pieces.shift());) yield piece;
  }
}

async function* batchesOf(chunks: Chunks, load: Loader): AsyncGenerator<RecordBatch, undefined> {
  const decoder = new Decoder(await load());
  let isEmpty = true;
  for await (const message of messagesOf(chunks)) {
    decoder.add(message);
    if (message.kind !== 'batch') continue;
    isEmpty = false;
    yield decoding(() => decoder.decode());
  }
  if (isEmpty) yield decoding(() => decoder.decode());
}

/** It is no generator, because a generator's `return` would wait for a `next` that may never end. */
class Reading implements AsyncIterator<RecordBatch, undefined> {
  private readonly batches: AsyncGenerator<RecordBatch, undefined>;
  private isWaiting = false;
  private isClosed = false;

  constructor(
    private readonly chunks: Chunks,
    load: Loader,
  ) {
    this.batches = batchesOf(chunks, load);
  }

  async next(): Promise<IteratorResult<RecordBatch, undefined>> {
    let step: IteratorResult<RecordBatch, undefined> | undefined;
    this.isWaiting = true;
    try {
      return (step = await this.batches.next());
    } finally {
      this.isWaiting = false;
      if (!step || step.done) await this.return();
    }
  }

  async return(): Promise<IteratorResult<RecordBatch, undefined>> {
    if (!this.isClosed) {
      this.isClosed = true;
      const closing = this.chunks.close();
      // A source that is itself a generator closes only once its pending read has ended.
      if (!this.isWaiting) await closing;
    }
    return { done: true, value: undefined };
  }
}

export function batchesIn(source: unknown, load: Loader): AsyncIterable<RecordBatch> {
  const start = toChunks('fromIPC', source);
  return { [Symbol.asyncIterator]: () => new Reading(start(), load) };
}
