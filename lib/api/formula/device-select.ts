// `select` on an uploaded table, whose results stay on the device.

import { bytesFor } from '../../columns/bitmaps';
import type { HostArray } from '../../columns/host-arrays';
import type { Term } from '../../program/terms';
import { isDecimal } from '../../core/value-types';
import { asDecimals, copyToDevice, type ColumnFacts } from '../../runtime/columns';
import { shorten, type DeviceArray } from '../../runtime/device-array';
import { setMask } from '../../runtime/masks';
import type { Formula } from './formula';
import { PLAIN } from './plain';
import { namedFrom, type Callback } from '../../program/callbacks';
import { Run, type Planner, type Source } from './run';
import { uploadedFormat } from './uploaded';

const FORMAT = uploadedFormat(PLAIN);

/** Cuts the outputs to the rows that were kept, with a copy if that frees most of their room. */
async function fit(
  run: Run,
  outputs: ColumnFacts[],
  rows: number,
  made: DeviceArray[],
): Promise<DeviceArray[]> {
  const job = run.newJob([]);
  const spent: DeviceArray[] = [];
  const fitted = outputs.map((column, i) => {
    const array = column.array as DeviceArray;
    const length = run.formula.outputTypes[i] === 'bitmap' ? bytesFor(rows) : rows;
    if (2 * length >= column.length) return (shorten(array, length), array);
    spent.push(array);
    return made[made.push(copyToDevice(job, column, length)) - 1];
  });
  if (spent.length > 0) await job.run();
  for (const array of spent) array.dispose();
  return fitted;
}

async function columnOf(
  { where, strings }: Formula,
  { type, nullable }: Term,
  values: DeviceArray,
  validity: DeviceArray | undefined,
): Promise<unknown> {
  if (type === 'string' || type === 'unknown') {
    const [numbers, bits] = await Promise.all([values.download(), validity?.download()]);
    values.dispose();
    validity?.dispose();
    const part = {
      rows: numbers.length,
      values: numbers as HostArray,
      validity: bits as Uint8Array,
    };
    const result = { name: 'only', type, nullable, parts: [part] };
    return (PLAIN.table(where, [result], strings, undefined) as { only: unknown }).only;
  }
  if (type === 'bool') setMask(values, true);
  const column = isDecimal(type) ? asDecimals(values, type) : values;
  return validity ? { values: column, validity } : column;
}

export async function selectOnDevice(
  source: Source,
  filters: readonly Callback[],
  callback: Callback,
  options: unknown,
): Promise<unknown> {
  const made: DeviceArray[] = [];
  const planner: Planner = (formula, row) => {
    const named = namedFrom(formula.where, callback, row);
    const stored = named.map(([name, term]) => formula.store(name, term, term.nullable));
    let columns: ColumnFacts[] = [];
    return {
      newOutputs(job, rows) {
        const outputs = formula.newOutputs(job, rows, true);
        columns = outputs.map(({ column }) => column);
        made.push(...columns.map(({ array }) => array as DeviceArray));
        return outputs;
      },
      async finish({ rows }, run) {
        const arrays = await fit(run, columns, rows, made);
        const entries = [];
        for (const [i, [name, term]] of named.entries()) {
          const { values, validity } = stored[i];
          const bitmap = validity === undefined ? undefined : arrays[validity];
          entries.push([name, await columnOf(formula, term, arrays[values], bitmap)] as const);
        }
        return Object.fromEntries(entries);
      },
    };
  };
  try {
    return await new Run(
      'select',
      { ...source, format: FORMAT },
      filters,
      planner,
      options,
    ).start();
  } catch (error) {
    for (const array of made) array.dispose();
    throw error;
  }
}
