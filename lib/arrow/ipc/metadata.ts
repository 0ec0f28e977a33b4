// Checks the metadata of Arrow IPC before apache-arrow decodes it. That library ignores the byte
// order, and believes any count, so that one damaged byte can make it fill the heap.

import { DomainError } from '../../core/errors';

export function badIPC(problem: string, cause?: unknown): DomainError {
  const details = { code: 'ERR_BAD_IPC', ...(cause === undefined ? {} : { cause }) };
  return new DomainError(`fromIPC: ${problem}`, details);
}

/** A table of FlatBuffers, whose fields are numbered. Reading past the bytes' end throws. */
class FlatTable {
  readonly start: number;

  /** `pointer` is the position of the offset that leads to the table. */
  constructor(
    readonly bytes: Buffer,
    pointer = 0,
  ) {
    this.start = pointer + bytes.readUInt32LE(pointer);
  }

  integer(field: number, size: 1 | 2 | 8): number {
    const at = this.positionOf(field);
    if (at === undefined) return 0;
    return size === 8 ? Number(this.bytes.readBigInt64LE(at)) : this.bytes.readIntLE(at, size);
  }

  table(field: number): FlatTable {
    const at = this.positionOf(field);
    if (at === undefined) throw new RangeError('a part of its metadata is missing');
    return new FlatTable(this.bytes, at);
  }

  /** The positions of a list's elements, which take `size` bytes each. */
  list(field: number, size: number): number[] {
    const at = this.positionOf(field);
    if (at === undefined) return [];
    const first = at + this.bytes.readUInt32LE(at) + 4;
    const length = this.bytes.readUInt32LE(first - 4);
    if (first + length * size > this.bytes.length) throw new RangeError('a list overruns its end');
    return Array.from({ length }, (_, i) => first + i * size);
  }

  tables(field: number): FlatTable[] {
    return this.list(field, 4).map((pointer) => new FlatTable(this.bytes, pointer));
  }

  private positionOf(field: number): number | undefined {
    const layout = this.start - this.bytes.readInt32LE(this.start);
    const entry = 4 + 2 * field;
    const offset = entry < this.bytes.readInt16LE(layout) && this.bytes.readInt16LE(layout + entry);
    return offset ? this.start + offset : undefined;
  }
}

// The numbers of fields, from Message.fbs, Schema.fbs and File.fbs of the Arrow format.
const MESSAGE = { kind: 1, header: 2, bodyLength: 3, metadata: 4 };
const SCHEMA = { endianness: 0, fields: 1, metadata: 2 };
const FIELD = { children: 5, metadata: 6 };
const DICTIONARY = { batch: 1 };
const BATCH = { rows: 0, nodes: 1, buffers: 2, variadicCounts: 4 };
const FOOTER = { version: 0, schema: 1, dictionaries: 2, batches: 3 };

const KINDS = [undefined, 'schema', 'dictionary', 'batch'] as const;

export interface Header {
  kind: NonNullable<(typeof KINDS)[number]>;
  bodyLength: number;
}

function checkField(field: FlatTable): void {
  field.tables(FIELD.metadata);
  field.tables(FIELD.children).forEach(checkField);
}

function checkSchema(schema: FlatTable): void {
  if (schema.integer(SCHEMA.endianness, 2) !== 0) {
    throw new Error('it is big-endian; have it written in little-endian order');
  }
  schema.tables(SCHEMA.metadata);
  schema.tables(SCHEMA.fields).forEach(checkField);
}

function checkBatch(batch: FlatTable): void {
  // apache-arrow would make up the difference with nulls.
  const [first] = batch.list(BATCH.nodes, 16);
  if (first && Number(batch.bytes.readBigInt64LE(first)) !== batch.integer(BATCH.rows, 8)) {
    throw new Error('a batch and its first column differ in length');
  }
  batch.list(BATCH.buffers, 16);
  batch.list(BATCH.variadicCounts, 8);
}

/** Runs a step of decoding, and blames the source for whatever it throws. */
export function decoding<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw badIPC(`the source cannot be read as Arrow IPC: ${(error as Error).message}`, error);
  }
}

export function headerOf(metadata: Buffer): Header {
  const message = new FlatTable(metadata);
  const kind = KINDS[message.integer(MESSAGE.kind, 1)];
  if (!kind) throw new Error('it has a message that is no schema, dictionary or batch');
  const header = message.table(MESSAGE.header);
  if (kind === 'schema') checkSchema(header);
  else checkBatch(kind === 'batch' ? header : header.table(DICTIONARY.batch));
  message.tables(MESSAGE.metadata);
  return { kind, bodyLength: kind === 'schema' ? 0 : message.integer(MESSAGE.bodyLength, 8) };
}

export interface Footer {
  /** The metadata of a message that holds the file's schema. */
  schema: Buffer;
  dictionaries: number[];
  batches: number[];
}

/** A message of the kind 'schema' in FlatBuffers, with its version and its header left to fill in. */
const SCHEMA_MESSAGE = {
  bytes: Buffer.from('100000000a000c0008000a00040000000c000000000000000000010000000000', 'hex'),
  headerAt: 20,
  versionAt: 24,
};

/**
 * Reads a file's footer, which gives the position of each message. Some writers put the schema only
 * here, so it is wrapped as a message, and the file can then be decoded as a stream is.
 */
export function footerOf(bytes: Buffer): Footer {
  const footer = new FlatTable(bytes);
  const { bytes: wrapper, headerAt, versionAt } = SCHEMA_MESSAGE;
  const schema = Buffer.concat([wrapper, bytes]);
  schema.writeUInt32LE(wrapper.length + footer.table(FOOTER.schema).start - headerAt, headerAt);
  schema.writeInt16LE(footer.integer(FOOTER.version, 2), versionAt);
  const positions = (field: number): number[] =>
    footer.list(field, 24).map((at) => Number(bytes.readBigUInt64LE(at)));
  return {
    schema,
    dictionaries: positions(FOOTER.dictionaries),
    batches: positions(FOOTER.batches),
  };
}
