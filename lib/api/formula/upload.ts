// `table.upload`: every column becomes one array on the device, with its validity beside it.

import { toOptions, toSignal } from '../../core/arguments';
import { hasClearBit } from '../../columns/bitmaps';
import { newHostArray, type HostArray } from '../../columns/host-arrays';
import { termOf } from '../../program/expression';
import { Dictionary } from '../../columns/dictionary';
import type { Term } from '../../program/terms';
import { copyToDevice, storedFacts, type Column, type ColumnFacts } from '../../runtime/columns';
import type { DeviceArray } from '../../runtime/device-array';
import { Job } from '../../runtime/job';
import { jobQueueOf } from '../../runtime/queue';
import { toPlainColumn, valuesInput } from './columns';
import type { Format, Result } from './format';
import { fieldOf, PLAIN } from './plain';
import type { Row } from '../../program/callbacks';
import { Run, type Source } from './run';
import { selecting } from './select';
import { Uploaded, uploadedFormat, type HeldColumn, type HeldColumns } from './uploaded';

interface Gathered {
  columns: HeldColumns<Column> | undefined;
  model?: object;
}

/** Keeps only the strings that the column has, and a byte for each row if they are few. */
function withOwnStrings(numbers: Uint32Array, all: Dictionary): Partial<HeldColumn<Column>> {
  const strings = [''];
  const places = new Uint32Array(all.strings.length);
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number !== 0) numbers[i] = places[number] ||= strings.push(all.strings[number]) - 1;
  }
  if (strings.length > 256) return { values: numbers, strings };
  const values = newHostArray('upload', 'u8', numbers.length);
  values.set(numbers);
  return { values, strings };
}

function fromPlain(name: string, given: unknown): HeldColumn<Column> {
  const column = toPlainColumn(`upload: column '${name}'`, given);
  const { type, nullable, values, validity: nulls } = column;
  const validity = nulls && { array: nulls.column.array, op: nulls.op };
  if (!Array.isArray(values)) return { type, nullable, values: values.array, validity };
  const all = new Dictionary();
  const numbers = valuesInput(column, all, true).column.memory as Uint32Array;
  return { type, nullable, values: numbers, validity, ...withOwnStrings(numbers, all) };
}

function gatherPlain(data: object): Gathered {
  const columns: HeldColumns<Column> = new Map();
  for (const name of Object.keys(data)) {
    try {
      columns.set(name, fromPlain(name, fieldOf(data, name)));
    } catch (error) {
      // Running out of memory is no fault of the column's.
      if ((error as { code?: string }).code === 'ERR_OUT_OF_MEMORY') throw error;
      columns.set(name, { error });
    }
  }
  return { columns };
}

function fromResult(result: Result, all: Dictionary): HeldColumn<Column> {
  const { name, type, parts } = result;
  const hasNulls = parts.some(({ validity, rows }) => validity && hasClearBit(validity, rows));
  const stored = { ...result, type: type === 'string' ? 'u32' : type, nullable: hasNulls } as const;
  const joined = PLAIN.table('upload', [stored], all, undefined) as object;
  const column = fromPlain(name, fieldOf(joined, name));
  const strings = type === 'string' && withOwnStrings(column.values as Uint32Array, all);
  return { ...column, type, nullable: result.nullable || hasNulls, ...strings };
}

/** A `select` of every column joins the chunks and batches of any format. */
function gatherBySelect(source: Source, signal: AbortSignal | undefined): Promise<Gathered> {
  const columns: HeldColumns<Column> = new Map();
  const readable = (row: Row): object => {
    const pairs = Object.keys(row).flatMap((name) => {
      try {
        const pair = [name, row[name]] as const;
        // A column that cannot be read says so when its term is first looked at.
        void (termOf(pair[1]) as Term).type;
        columns.set(name, { error: undefined });
        return [pair];
      } catch (error) {
        columns.set(name, { error });
        return [];
      }
    });
    return Object.fromEntries(pairs);
  };
  const format: Format = {
    ...source.format,
    packs: false,
    resultType: (type) => type,
    storageOf: (type) => PLAIN.storageOf(type),
    async table(where, results, strings, first): Promise<Gathered> {
      if (!first) return { columns: undefined };
      for (const result of results) columns.set(result.name, fromResult(result, strings));
      const parts = [{ rows: 0, values: new Uint8Array(0) as HostArray, validity: undefined }];
      const empty = { name: '', type: 'u8', nullable: false, parts } as const;
      return {
        columns,
        model: (await source.format.table(where, [empty], strings, first)) as object,
      };
    },
  };
  const copy = { ...source, format };
  const run = new Run('upload', copy, [], selecting(readable), { signal });
  return (run.start() as Promise<Gathered>).finally(() => (source.wasRead = copy.wasRead));
}

/** An array that is on the device already is shared, and not copied. */
async function send(job: Job, given: HeldColumns<Column>): Promise<HeldColumns> {
  const made: DeviceArray[] = [];
  const held: HeldColumns = new Map();
  try {
    for (const [name, column] of given) {
      const place = (array: Column): DeviceArray => {
        const facts = storedFacts(`upload: column '${name}'`, array) as ColumnFacts;
        if (facts.jobQueue) job.attach(facts, 0);
        made.push(facts.jobQueue ? (array as DeviceArray).subarray() : copyToDevice(job, facts));
        return made[made.length - 1];
      };
      if ('error' in column) {
        held.set(name, column);
      } else {
        const { values, validity: nulls } = column;
        const validity = nulls && { array: place(nulls.array), op: nulls.op };
        held.set(name, { ...column, values: place(values), validity });
      }
    }
    await job.run();
    return held;
  } catch (error) {
    for (const array of made) array.dispose();
    throw error;
  }
}

export async function upload(
  source: Source,
  queue: unknown,
  options: unknown,
): Promise<Source & { data: Uploaded }> {
  const jobQueue = jobQueueOf('upload: the queue', queue);
  const signal = toSignal('upload', toOptions('upload', options, ['signal']).signal);
  const job = new Job('upload', jobQueue, jobQueue.device, signal);
  void job.site;
  const { data, format, streamed } = source;
  const { columns, model } =
    data instanceof Uploaded
      ? data
      : format === PLAIN && !streamed
        ? gatherPlain(data)
        : await gatherBySelect(source, signal);
  return {
    data: new Uploaded(columns && (await send(job, columns)), model),
    format: data instanceof Uploaded ? format : uploadedFormat(format),
    streamed: false,
    queue,
  };
}
