// Turns a row of the table into a function on vectors. The row's plain function does the work.

import type { Decimal, Vector } from 'apache-arrow';
import { expected, toOptions, typeError } from '../core/arguments';
import type { HostArray } from '../core/host-arrays';
import { CallSite } from '../core/call-site';
import { define as definePlain } from '../api/elementwise';
import { TABLE, typeOfSlot, type Policy, type Row, type RowName } from '../core/operations';
import { isScalar } from '../core/scalars';
import { packBits } from './bitmaps';
import { commonDecimal, decimalFailure, limitOf, requireUnscaled } from './decimals';
import { OPERAND_NAMES } from '../api/call';
import { isVector, toInput, type Input } from './inputs';
import { vectorLike, vectorOf, type Chunk } from './results';
import { type PlacelessFailure } from '../core/failures';
import { runEach } from './run';
import { split, type Segment } from './segments';

type Options = Partial<Record<'queue' | 'bounds' | 'rounding', unknown>>;
type Masked = Record<'overflowed' | 'validity', Uint8Array> & { values: HostArray };

interface Call {
  where: string;
  site: CallSite;
  plain: (...args: unknown[]) => Promise<unknown>;
  operands: unknown[];
  /** The operands that are vectors, in order. */
  inputs: Input[];
  options: Options;
}

function readInputs(where: string, row: Row, operands: unknown[], decimals: boolean): Input[] {
  const names = OPERAND_NAMES[operands.length - 1];
  const inputs = names.flatMap((name, i) => {
    if (isVector(operands[i])) return toInput(where, name, operands[i], decimals);
    if (isScalar(operands[i])) return [];
    throw expected(`${where}: ${name}`, 'an Arrow vector, a number or a bigint', operands[i]);
  });
  if (!operands.some((operand, i) => row.operands[i] === 'T' && isVector(operand))) {
    const which = row.operands.lastIndexOf('T') > 0 ? 'an operand' : names[0];
    throw typeError(`${where}: ${which} must be a vector, to give the element type`);
  }
  if (row.result === 'wide' && inputs[0].type === 'u64') {
    throw typeError(`${where}: Uint64 is not supported (Arrow has no unsigned 128-bit type)`);
  }
  return inputs;
}

/** Each segment with its plain result. */
function run<T>(
  call: Call,
  reword?: (failure: PlacelessFailure) => PlacelessFailure,
): Promise<[Segment, T][]> {
  const { where, site, plain, operands, inputs, options } = call;
  const each = async (segment: Segment): Promise<[Segment, T]> => {
    const columns = [...segment.columns];
    const args = operands.map((operand) => (isScalar(operand) ? operand : columns.shift()));
    return [segment, (await plain(...args, { ...options, validity: segment.validity })) as T];
  };
  return runEach(site, split(where, inputs), each, reword);
}

async function onDecimals(name: 'add' | 'sub', type: Decimal, call: Call): Promise<Vector> {
  const { operands, inputs, options } = call;
  if (options.bounds !== undefined) {
    throw typeError(`${name}: decimals take no bounds, since their precision is their bounds`);
  }
  operands.forEach((operand, i) => {
    if (isScalar(operand)) requireUnscaled(`${name}: ${OPERAND_NAMES[1][i]}`, type, operand);
  });
  const limit = limitOf(name, type);
  const results = await run<HostArray>(
    { ...call, options: { ...options, bounds: [-limit, limit] } },
    (failure) => decimalFailure(name, type, failure),
  );
  const chunks = results.map(([segment, values]) => ({ ...segment, values }));
  return vectorLike(inputs[0].vector, type, chunks);
}

async function onNumbers(row: Row, policy: Policy, call: Call): Promise<unknown> {
  const [model] = call.inputs;
  const type = row.result === 'bool' ? 'bool' : typeOfSlot(row.result, model.type);
  if (policy !== 'checked' && policy !== 'overflowing') {
    const chunks = (await run<HostArray>(call)).map(([segment, values]) => ({
      ...segment,
      values: type === 'bool' ? packBits(values as Uint8Array) : values,
    }));
    return vectorOf(model, type, chunks);
  }

  const results = await run<Masked>(call);
  // The mask of `checked`, which takes in the operands' nulls, replaces the segment's validity.
  const chunks = results.map(([segment, masked]): Chunk => ({ ...segment, ...masked }));
  const values = await vectorOf(model, type, chunks);
  if (policy === 'checked') return values;
  const flags = results.map(([{ length, validity }, { overflowed }]) => ({
    length,
    values: overflowed,
    validity: validity?.slice(),
  }));
  return { values, overflowed: await vectorOf(model, 'bool', flags) };
}

/** The function for a row. The generated catalogue gives it its type. */
export function define(name: RowName, policy: Policy = 'throwing', where: string = name): never {
  const row: Row = TABLE[name];
  const plain: Call['plain'] = definePlain(name, policy, where);
  const decimals = policy === 'throwing' && (name === 'add' || name === 'sub');
  const names: (keyof Options)[] = ['queue'];
  if (policy === 'throwing' && row.result !== 'bool') names.push('bounds');
  if (row.rounds) names.push('rounding');

  const operation = async (...args: unknown[]): Promise<unknown> => {
    const operands = row.operands.map((_, i) => args[i]);
    const options = toOptions(where, args[operands.length], names);
    const inputs = readInputs(where, row, operands, decimals);
    const call = { where, site: new CallSite(), plain, operands, inputs, options };
    return decimals && inputs.some(({ type }) => type === 'i128')
      ? onDecimals(name, commonDecimal(where, inputs), call)
      : onNumbers(row, policy, call);
  };
  return Object.defineProperty(operation, 'name', { value: where }) as never;
}
