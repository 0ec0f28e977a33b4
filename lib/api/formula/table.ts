// The tables that `from` gives. A table only remembers; each call builds its formula anew.

import { expected, refuseExtra, typeError } from '../../core/arguments';
import { aggregating } from './aggregate';
import { isStream } from './batches';
import { selectOnDevice } from './device-select';
import type { Format } from './format';
import type { Callback } from '../../program/callbacks';
import { Run, type Source } from './run';
import { selecting } from './select';
import { upload } from './upload';
import { Uploaded } from './uploaded';

function toCallback(where: string, value: unknown): Callback {
  if (typeof value === 'function') return value as Callback;
  throw expected(`${where}: the formula`, 'a function of the row', value);
}

function byNames(names: unknown[]): Callback {
  if (names.length === 0) throw typeError('groupBy: it needs at least one key');
  for (const name of names) {
    if (typeof name !== 'string') throw expected('groupBy: each key', "a column's name", name);
  }
  return (row) => Object.fromEntries((names as string[]).map((name) => [name, row[name]]));
}

class Table {
  readonly #source: Source;
  readonly #filters: readonly Callback[];

  constructor(source: Source, filters: readonly Callback[]) {
    this.#source = source;
    this.#filters = filters;
  }

  filter(condition: unknown): Table {
    refuseExtra('filter', arguments, 1);
    return new Table(this.#source, [...this.#filters, toCallback('filter', condition)]);
  }

  async select(columns: unknown, options?: unknown): Promise<unknown> {
    refuseExtra('select', arguments, 2);
    const callback = toCallback('select', columns);
    if (this.#source.data instanceof Uploaded) {
      return selectOnDevice(this.#source, this.#filters, callback, options);
    }
    return new Run('select', this.#source, this.#filters, selecting(callback), options).start();
  }

  async upload(queue: unknown, options?: unknown): Promise<UploadedTable> {
    refuseExtra('upload', arguments, 2);
    return new UploadedTable(await upload(this.#source, queue, options), this.#filters);
  }

  aggregate(...args: unknown[]): Promise<unknown> {
    return this.#aggregate(undefined, args);
  }

  groupBy(...keys: unknown[]): Pick<Table, 'aggregate'> {
    const callback =
      keys.length === 1 && typeof keys[0] === 'function' ? (keys[0] as Callback) : byNames(keys);
    return { aggregate: (...args) => this.#aggregate(callback, args) };
  }

  async #aggregate(keys: Callback | undefined, args: unknown[]): Promise<unknown> {
    refuseExtra('aggregate', args, 2);
    const [totals, options] = args;
    const planner = aggregating(toCallback('aggregate', totals), keys);
    return new Run('aggregate', this.#source, this.#filters, planner, options).start();
  }
}

class UploadedTable extends Table {
  readonly #data: Uploaded;

  constructor(source: Source & { data: Uploaded }, filters: readonly Callback[]) {
    super(source, filters);
    this.#data = source.data;
  }

  dispose(): void {
    this.#data.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export function tableOver(format: Format, data: unknown): never {
  const streamed = !format.isBatch(data);
  if (streamed && !isStream(data))
    throw expected('from: the table', `${format.tables}, or a stream of them`, data);
  return new Table({ format, data: data, streamed }, []) as never;
}
