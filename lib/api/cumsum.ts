import { toOptions } from '../core/arguments';
import { attach, toColumn, type Column } from '../runtime/columns';
import { FACTS } from '../core/element-types';
import { READ } from '../runtime/binding';
import { builtinKernel } from '../runtime/pack/load';
import { attachResult, beginCall, explainOperands } from './call';
import { scanTiling } from './geometry';
import type { OutOptions, TypeOf, Values } from './types';

/** scan::block in native/kernels/scan.hpp */
const BLOCK = 256;

/**
 * The running sums, in the operand's type. It fails at the first that does not fit. A null adds
 * nothing, and its slot gets the sum so far.
 */
export async function cumsum<A extends Column, Out extends Column<TypeOf<A>> = never>(
  a: A,
  options?: OutOptions<Out>,
): Promise<Values<A, TypeOf<A>, NoInfer<Out>>> {
  const given = toOptions('cumsum', options, ['queue', 'out', 'validity']);
  const column = toColumn('cumsum: the operand', a);
  const { type } = column;
  const call = beginCall('cumsum', [column], given, type);
  const { job, length, validity } = call;
  const values = attach(job, column, READ);
  const [{ array }, result] = attachResult(call, type);

  const { groups, lanes } = scanTiling(job.channel.device, length);
  const tiles = groups * lanes;
  const sums = (tiles + Math.ceil(tiles / BLOCK)) * FACTS[type].bytes * (FACTS[type].float ? 4 : 1);
  const scratch = job.scratch(Math.ceil(sums / 8) * 8);
  const explain = explainOperands(job, [type, type], (operands) => operands.join(' + '));
  // The stages of scan_stage. An early one is needed only if there is more than one of its kind.
  [tiles > 1, tiles > BLOCK, true].forEach((needed, stage) => {
    if (!needed) return;
    job.launch(
      builtinKernel(`cumsum_${type}`),
      [BigInt(length), values, validity, result, scratch, BigInt(stage)],
      {
        range: [tiles],
        group: [lanes],
        explain: stage === 2 ? explain : undefined,
      },
    );
  });
  await job.run();
  return array as never;
}
