import type { Vector } from 'apache-arrow';
import { toOptions } from '../core/arguments';
import { CallSite } from '../core/call-site';
import { cumsum as plainCumsum } from '../api/cumsum';
import { toInput } from './inputs';
import { vectorOf } from './results';
import { runEach } from './run';
import { join, split } from './segments';
import type { ArrowType, CommonOptions } from './types';

/**
 * The running sums, in the operand's type. It fails at the first that does not fit. A null adds
 * nothing, and stays null.
 */
export async function cumsum<T extends ArrowType>(
  a: Vector<T>,
  options?: CommonOptions,
): Promise<Vector<T>> {
  const given = toOptions('cumsum', options, ['queue']) as CommonOptions;
  const input = toInput('cumsum', 'the operand', a);
  const segments = split('cumsum', [input]);
  // A chunk's own sums may not fit where the vector's do, so several chunks are laid end to end in
  // the result's memory and summed there.
  const inPlace = segments.length > 1;
  const whole = inPlace ? join('cumsum', [input], segments) : segments[0];
  const [values] = await runEach(new CallSite(), [whole], ({ columns: [column], validity }) =>
    plainCumsum(column, { ...given, validity, out: inPlace ? column : undefined }),
  );
  return vectorOf(input, input.type, [{ ...whole, values }]) as Promise<never>;
}
