// A CSV file as the source of a table: one call's pass over it, from bytes to slices.

import type { SchemaColumn } from '../core/schema';
import type { Slice, Source, SourceCall } from '../execute/feeds/source';
import { valueReader } from '../runtime/values/reader';
import type { Chunks } from '../streams/bytes';
import type { ReadSettings } from '../text/reading';
import { BlockReader } from './block-reader';
import { Blocks } from './blocks';
import { asUtf8 } from './encoding';
import { badCsv, inMiB, LONGEST_ROW } from './errors';
import { readLayout, type Expected } from './header';
import { OtherHeaders } from './other-headers';

export interface CsvSettings extends Expected {
  encoding: string;
  values: ReadSettings;
}

async function* slicesOf(
  blocks: Blocks,
  reader: BlockReader,
  others: OtherHeaders | undefined,
): AsyncGenerator<Slice> {
  try {
    for (;;) {
      others?.check(blocks, reader.lineNumber);
      const { slice, bytes, stop } = await reader.read(blocks.bytes, blocks.isLast);
      blocks.drop(bytes);
      const isLast = blocks.isLast && stop === 'none';
      if (slice.rows > 0) yield { ...slice, isLast };
      if (isLast) return;
      if (stop === 'too long') {
        const { lineNumber } = reader;
        throw badCsv(`line ${lineNumber} is longer than ${inMiB(LONGEST_ROW)}`, lineNumber);
      }
      if (stop !== 'full') await blocks.extend();
    }
  } finally {
    reader.close();
  }
}

export class CsvSource implements Source {
  constructor(
    private readonly open: () => Chunks,
    readonly schema: readonly SchemaColumn[],
    private readonly settings: CsvSettings,
  ) {}

  read(columns: readonly SchemaColumn[], call: SourceCall): AsyncGenerator<Slice> {
    const blocks = new Blocks(asUtf8(this.open(), this.settings.encoding), call.signal);
    // Such a call never starts the generator, whose `finally` then does not run.
    if (call.signal?.aborted) void blocks.close();
    return this.pass(blocks, columns, call);
  }

  discard(): Promise<void> {
    return this.open().close();
  }

  private async *pass(
    blocks: Blocks,
    columns: readonly SchemaColumn[],
    call: SourceCall,
  ): AsyncGenerator<Slice> {
    const { settings } = this;
    try {
      const layout = await readLayout(blocks, settings);
      const wanted = columns.map((column) => ({
        column,
        reader: valueReader('fromCsv', column.type, settings.values),
      }));
      yield* slicesOf(
        blocks,
        new BlockReader(call, layout, wanted),
        OtherHeaders.of(layout, settings),
      );
    } finally {
      await blocks.close();
    }
  }
}
