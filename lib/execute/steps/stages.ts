// The work that steps are planned from, on columns that a call has made: a small program, an index of
// keys, and a sort. No row can fail in any of these.

import { spanOf, type Chunk, type Result, type Span, type Storage } from '../../columns/column';
import { newHostArray, type HostArray } from '../../columns/host-arrays';
import { Access } from '../../program/format';
import { Made } from '../../program/made';
import { Node, term } from '../../program/terms';
import { storageOf } from '../../runtime/arrays';
import { indexTableLength, type KeyColumn } from '../../runtime/key-commands';
import { Formula } from '../formula';
import { Groups, type GroupColumn } from '../groups';
import { Run, type RunResults, type RunSettings } from '../run';
import { StringRanks } from '../strings/ranks';
import type { Call } from './call';

export const newFormula = ({ where, form, strings }: Call): Formula =>
  new Formula(where, form, strings);

const columnOver = (storage: Storage): Made =>
  Made.of({ rows: storage.length, values: spanOf(storage), validity: undefined });

/** Runs a formula whose fields are all the call's own. */
export function runOverMade(
  call: Call,
  formula: Formula,
  rows: number,
  more: Partial<RunSettings> = {},
): Promise<RunResults> {
  const settings = { ...call.settings, onError: undefined, onDevice: call.onDevice, ...more };
  const columns = formula.fields.map((field) => (field as Made).column);
  return new Run(formula, settings).add(columns, rows).end();
}

/** The chunks of a result, whose arrays are freed when the call ends. */
export function ownChunks(call: Call, { chunks }: Result): readonly Chunk<Span>[] {
  for (const { values, validity } of chunks) {
    call.own(values.storage);
    if (validity) call.own(validity.storage);
  }
  return chunks;
}

/** A column of one chunk for each node. */
export async function computed(
  call: Call,
  rows: number,
  nodes: readonly Node[],
  onDevice = call.onDevice,
): Promise<Made[]> {
  if (nodes.length === 0) return [];
  const formula = newFormula(call);
  for (const node of nodes) formula.hold(node);
  const { results } = await runOverMade(call, formula, rows, { onDevice });
  return results.map((result) => Made.of(...ownChunks(call, result)));
}

/** A column of the call's own that has no nulls, where JavaScript can read it. */
export async function downloaded(call: Call, { chunk }: Made): Promise<HostArray> {
  const { rows, values } = chunk;
  if (!values.storage.jobQueue) return values.storage.array as HostArray;
  const array = newHostArray(call.where, values.storage.type, rows);
  const job = call.newJob();
  const to = job.attach(storageOf(call.where, array) as Storage, Access.written);
  job.copy(job.attach({ ...values.storage, length: rows }, 0), to);
  await job.run();
  return array;
}

export interface Indexed {
  /** Each row's key as a number, counted from 0 in the order in which keys first appear. */
  numbers: Made;
  count: number;
  /** What the opcode `find` probes, if that was asked for. */
  table: Made | undefined;
}

export async function indexed(call: Call, columns: Made[], withTable = false): Promise<Indexed> {
  const keys = columns.map(({ chunk }) => chunk);
  const [job, { rows }] = [call.newJob(), keys[0]];
  const types = keys.map(({ values }) => values.storage.type);
  const numbers = call.newArray(job, 'u32', rows);
  const table = withTable ? call.newArray(job, 'u64', indexTableLength(rows, types)) : undefined;
  job.index({ rows, keys, numbers, table, timed: call.timed });
  const { rows: count } = await call.run(job);
  return { numbers: columnOver(numbers), count, table: table && columnOver(table) };
}

/** Some totals for each of the `numbers` of an index, or for all the rows if there are none. */
export async function totalled(
  call: Call,
  rows: number,
  numbers: Made | undefined,
  totals: readonly Node[],
): Promise<GroupColumn[]> {
  const formula = newFormula(call);
  const key = numbers && term('u32', numbers.node, false);
  const groups = new Groups(
    call,
    formula,
    key ? [['', key]] : [],
    totals.map((total) => ['', total]),
    false,
  );
  const columns = totals.map((total) => groups.total(total, ''));
  groups.fill((await runOverMade(call, formula, rows)).totals);
  return columns;
}

export interface SortKey {
  column: Made;
  descending?: boolean;
}

const keyColumns = (keys: readonly SortKey[]): KeyColumn[] =>
  keys.map(({ column, descending }) => ({ ...column.chunk, descending }));

/** The rows in the order of their keys, or only the first `most` of them. */
export async function sorted(call: Call, keys: readonly SortKey[], most = Infinity): Promise<Made> {
  const [job, { rows }] = [call.newJob(), keys[0].column.chunk];
  const order = call.newArray(job, 'u32', Math.min(rows, most));
  job.sort({ rows, keys: keyColumns(keys), order, timed: call.timed });
  await call.run(job);
  return columnOver(order);
}

/** For each row, how many of those with the same first key are sorted before it. */
export async function ranked(call: Call, keys: readonly SortKey[]): Promise<Made> {
  const [job, { rows }] = [call.newJob(), keys[0].column.chunk];
  const ranks = call.newArray(job, 'u32', rows);
  job.sort({ rows, keys: keyColumns(keys), ranks, timed: call.timed });
  await call.run(job);
  return columnOver(ranks);
}

/** Columns of strings as numbers that are in the strings' order, and how many strings the call has. */
export async function inOrderOfStrings(call: Call, columns: Made[]): Promise<[Made[], number]> {
  const owner = new StringRanks();
  const nodes = columns.map(
    ({ node: a }) => new Node('lookup', 'u32', { a, column: { owner, part: 'table' } }),
  );
  return [await computed(call, columns[0]?.chunk.rows, nodes), owner.order.length];
}
