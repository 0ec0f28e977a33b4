// The tables that `from` gives. A table only remembers; each call builds its formula anew.

import { expected, isRecord, refuseExtra, toCount, typeError } from '../../core/arguments';
import { CallSite } from '../../core/call-site';
import { grouping, totalling, type Keys } from '../../execute/aggregate';
import { stayingOnDevice } from '../../execute/uploads/device-columns';
import { isPromise } from '../../execute/promises';
import type { Chain, Step } from '../../execute/query';
import { selecting } from '../../execute/select';
import type { Source } from '../../execute/feeds/source';
import { derive, distinct, filter, limit } from '../../execute/steps/steps';
import { namedFrom, type Callback } from '../../program/callbacks';
import type { Adapter } from '../adapter';
import { PLAIN } from '../plain-adapter';
import { isQueryResult } from '../rows/clients';
import { joinStep, orderStep, toNames } from './steps';
import { FORMULA_OPTIONS, rowsOfData, rowsOfSource, TableSource } from './table-source';

function toCallback(where: string, value: unknown): Callback {
  if (typeof value === 'function') return value as Callback;
  throw expected(`${where}: the formula`, 'a function of the row', value);
}

function keysByName(given: unknown[]): Keys {
  if (given.length === 0) throw typeError('groupBy: it needs at least one key');
  const names = toNames('groupBy', given);
  return (row) => names.flatMap((name) => namedFrom('groupBy', () => ({ [name]: row[name] }), row));
}

/** JavaScript moves such a name to the front of an object, whatever order it was written in. */
const isArrayIndex = (name: string): boolean => /^(0|[1-9]\d*)$/.test(name) && +name < 2 ** 32 - 1;

const keysByCallback =
  (callback: Callback): Keys =>
  (row) => {
    const keys = namedFrom('groupBy', callback, row);
    const moved = keys.find(([name]) => isArrayIndex(name));
    if (!moved || keys.length === 1) return keys;
    throw typeError(
      `groupBy: an object loses the order of a key named '${moved[0]}'; give it a name that is ` +
        "not a number, or list columns by name, as in groupBy('region', '2024')",
    );
  };

const everyColumn: Callback = (row) => row;

const isOptions = (value: unknown): boolean =>
  isRecord(value) && Object.keys(value).every((name) => FORMULA_OPTIONS.includes(name as never));

class GroupedTable {
  constructor(readonly aggregate: (...args: unknown[]) => Promise<unknown>) {}
}

class Table {
  readonly #source: TableSource;
  readonly #steps: readonly Step[];

  constructor(source: TableSource, steps: readonly Step[]) {
    this.#source = source;
    this.#steps = steps;
  }

  filter(condition: unknown): Table {
    refuseExtra('filter', arguments, 1);
    const callback = toCallback('filter', condition);
    return this.#then({ add: (plan) => filter(plan, callback) });
  }

  derive(columns: unknown): Table {
    refuseExtra('derive', arguments, 1);
    const callback = toCallback('derive', columns);
    return this.#then({ add: (plan) => derive(plan, callback) });
  }

  join(other: unknown, options: unknown): Table {
    refuseExtra('join', arguments, 2);
    return this.#then(joinStep(this.#chainOf(other), options, new CallSite()));
  }

  distinct(...names: unknown[]): Table {
    const keys = toNames('distinct', names);
    return this.#then({ add: (plan) => distinct(plan, keys) });
  }

  orderBy(...keys: unknown[]): Table {
    return this.#then(orderStep(keys));
  }

  limit(rows: unknown): Table {
    refuseExtra('limit', arguments, 1);
    const most = toCount('limit: the number of rows', rows);
    return this.#then({ add: (plan) => limit(plan, most) });
  }

  async select(...args: unknown[]): Promise<unknown> {
    refuseExtra('select', args, 2);
    const takesAll = args.length === 0 || (args.length === 1 && isOptions(args[0]));
    const [columns, options] = takesAll ? [everyColumn, args[0]] : args;
    const [where, source, steps] = ['select', this.#source, this.#steps];
    const onHost = selecting(toCallback(where, columns));
    // Device arrays are this package's own, whatever the table was uploaded from.
    const onDevice = source.uploaded !== undefined;
    const adapter = onDevice ? PLAIN : source.adapter;
    const planner = onDevice ? stayingOnDevice(onHost) : onHost;
    const request = { where, steps, planner, form: adapter, onDevice };
    const { answer, origin } = await source.query(request, options);
    return adapter.tableOf(where, answer, origin);
  }

  async upload(queue: unknown, options?: unknown): Promise<DeviceTable> {
    refuseExtra('upload', arguments, 2);
    return new DeviceTable(await this.#source.upload(queue, options), this.#steps);
  }

  async aggregate(totals: unknown, options?: unknown): Promise<unknown> {
    refuseExtra('aggregate', arguments, 2);
    const planner = totalling(toCallback('aggregate', totals));
    const request = { where: 'aggregate', steps: this.#steps, planner };
    return (await this.#source.query(request, options)).answer;
  }

  groupBy(...given: unknown[]): GroupedTable {
    const isCallback = given.length === 1 && typeof given[0] === 'function';
    const keys = isCallback ? keysByCallback(given[0] as Callback) : keysByName(given);
    const [where, source, steps] = ['aggregate', this.#source, this.#steps];
    const aggregate = async (...args: unknown[]): Promise<unknown> => {
      refuseExtra(where, args, 2);
      const planner = grouping(keys, toCallback(where, args[0]));
      const { answer, origin } = await source.query({ where, steps, planner }, args[1]);
      return source.adapter.tableOf(where, answer, origin);
    };
    return new GroupedTable(aggregate);
  }

  #then(step: Step): Table {
    return new Table(this.#source, [...this.#steps, step]);
  }

  /** Columns are taken as `from` would take them. */
  #chainOf(other: unknown): Chain {
    const { adapter } = this.#source;
    if (other instanceof Object && #source in other)
      return { rows: other.#source.rows, steps: other.#steps };
    if (isPromise(other)) throw typeError('join: the other table is a promise; await it first');
    if (other instanceof GroupedTable)
      throw typeError('join: the other table is grouped; await its aggregate, and join to that');
    if (adapter.isTable(other) && !isQueryResult(other))
      return { rows: rowsOfData(adapter, other), steps: [] };
    throw expected('join: the other table', 'one that from, fromRows or fromCsv has given', other);
  }
}

class DeviceTable extends Table {
  readonly #source: TableSource;

  constructor(source: TableSource, steps: readonly Step[]) {
    super(source, steps);
    this.#source = source;
  }

  dispose(): void {
    this.#source.uploaded?.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export const tableOver = (adapter: Adapter, data: unknown): never =>
  new Table(new TableSource(adapter, rowsOfData(adapter, data)), []) as never;

export const tableOverSource = (source: Source): never =>
  new Table(new TableSource(PLAIN, rowsOfSource(source)), []) as never;
