// Cuts Arrow IPC, in its stream or its file format, into whole messages. apache-arrow's readers are
// not given the source, because they take its failure, or an end that comes too early, for the end.

import { ByteReader } from '../../streams/byte-reader';
import { seekableBytes, type Chunks, type Seekable } from '../../streams/bytes';
import { badIPC, decoding, footerOf, headerOf, type Header } from './metadata';

export interface Message {
  kind: Header['kind'];
  metadata: Buffer;
  body: Buffer;
}

const FILE_MARK = 'ARROW1';
/** Comes before the length of a message's metadata, except in what Arrow wrote before 0.15. */
const CONTINUATION = -1;
/** The first four bytes of any text, and of most other formats, read as a greater length. */
const MOST_METADATA = 2 ** 27;

const MOST_PADDING = 256;

const cutShort = (how: string): Error => badIPC(`the source is cut short: ${how}`);
const notIPC = (): Error => badIPC('the source is not Arrow IPC, or is damaged');

/** The bytes get memory of their own, which is aligned as typed arrays need. */
async function take(reader: ByteReader, length: number): Promise<Buffer> {
  const bytes = await reader.fill(decoding(() => Buffer.allocUnsafeSlow(length)));
  if (bytes.length < length) throw cutShort('it ends inside a message');
  return bytes;
}

/** Gives undefined for the end-of-stream marker. `first` is four bytes that were read already. */
async function readMessage(reader: ByteReader, first?: Buffer): Promise<Message | undefined> {
  let length = (first ?? (await take(reader, 4))).readInt32LE();
  if (length === CONTINUATION) length = (await take(reader, 4)).readInt32LE();
  else if (length % 4 !== 0) throw notIPC();
  if (length === 0) return undefined;
  if (length < 0 || length > MOST_METADATA) throw notIPC();
  const metadata = await take(reader, length);
  const { kind, bodyLength } = decoding(() => headerOf(metadata));
  return { kind, metadata, body: await take(reader, bodyLength) };
}

/** The format lets a writer leave the marker out, but that cannot be told from a writer that died. */
const noEndMarker = (): Error =>
  cutShort(
    'a stream has no end-of-stream marker; if its writer leaves that out, append the bytes FF FF FF FF 00 00 00 00',
  );

/** Streams that follow one another are all read, so that no rows are passed over. */
async function* messagesOfStreams(reader: ByteReader, first: Buffer): AsyncGenerator<Message> {
  let message = await readMessage(reader, first);
  for (;;) {
    if (message?.kind !== 'schema') throw notIPC();
    do {
      yield message;
      if (await reader.isAtEnd()) throw noEndMarker();
      message = await readMessage(reader);
      if (message?.kind === 'schema') throw noEndMarker();
    } while (message);
    if (await reader.isAtEnd()) return;
    message = await readMessage(reader);
  }
}

async function* messagesOfFile(file: Seekable): AsyncGenerator<Message> {
  let reader: ByteReader | undefined;
  const at = (position: number): ByteReader => {
    if (position < 0 || position > file.size) throw notIPC();
    // Most messages follow one another, so what has been read ahead is kept.
    if (reader?.position !== position) reader = new ByteReader(file.from(position), position);
    return reader;
  };
  const tailLength = 4 + FILE_MARK.length;
  const tail = await take(at(Math.max(file.size - tailLength, 0)), tailLength);
  if (tail.toString('latin1', 4) !== FILE_MARK) throw cutShort('the file has no footer');
  const length = tail.readUInt32LE();
  const footerAt = file.size - tailLength - length;
  const bytes = await take(at(footerAt), length);
  const { schema, dictionaries, batches } = decoding(() => footerOf(bytes));
  decoding(() => headerOf(schema));
  yield { kind: 'schema', metadata: schema, body: Buffer.alloc(0) };
  let end = FILE_MARK.length;
  for (const [i, position] of [...dictionaries, ...batches].entries()) {
    const from = at(position);
    const message = await readMessage(from);
    end = Math.max(end, from.position);
    if (message?.kind !== (i < dictionaries.length ? 'dictionary' : 'batch')) throw notIPC();
    yield message;
  }
  // Before the footer there may be an end marker, padding and a schema, but not another file's rows.
  const unread = footerAt - end;
  const isRoomy = unread > 2 * length + MOST_PADDING;
  if (isRoomy || (await take(at(end), Math.max(unread, 0))).includes(FILE_MARK, 0, 'latin1'))
    throw badIPC('the footer does not list all of the file; if files were joined, read each apart');
}

/** The first message is a schema. */
export async function* messagesOf(chunks: Chunks): AsyncGenerator<Message> {
  const reader = new ByteReader(chunks);
  if (await reader.isAtEnd()) throw badIPC('the source is empty, without even a schema');
  const first = await take(reader, 4);
  if (!FILE_MARK.startsWith(first.toString('latin1'))) yield* messagesOfStreams(reader, first);
  else
    yield* messagesOfFile(
      (await chunks.seekable?.()) ?? seekableBytes(await reader.readAll(first)),
    );
}
