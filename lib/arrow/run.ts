// One call for each segment, and one verdict for them all.

import type { CallSite } from '../core/call-site';
import { DeviceError } from '../core/errors';
import { failureAt, KIND, type PlacelessFailure } from '../core/failures';
import type { Segment } from './segments';

/** A segment's failure as the vector's. Undefined for an error that no check raised. */
function failureOf(error: unknown, { start }: Segment): PlacelessFailure | undefined {
  if (!(error instanceof DeviceError) || !(error.kind in KIND)) return undefined;
  const { message, expression, index } = error;
  const head = `:${error.line}: ${expression} (`;
  return {
    kind: KIND[error.kind as keyof typeof KIND],
    index: index < 0 ? index : start + index,
    expression,
    operands: [...error.operands],
    note: message.includes(head) ? message.slice(message.indexOf(head) + head.length, -1) : '',
  };
}

/**
 * Starts every call at once, so that they keep their place in the queue, and waits for all, so that
 * no kernel still reads the vectors after a rejection. `site` is the public function's own, because
 * the user's frame is too far up the stack from those that the calls capture.
 */
export async function runEach<T>(
  site: CallSite,
  segments: Segment[],
  call: (segment: Segment) => Promise<T>,
  reword: (failure: PlacelessFailure) => PlacelessFailure = (failure) => failure,
): Promise<T[]> {
  const outcomes = await Promise.allSettled(segments.map(call));
  return outcomes.map((outcome, i) => {
    if (outcome.status === 'fulfilled') return outcome.value;
    const failure = failureOf(outcome.reason, segments[i]);
    throw failure ? failureAt(site, reword(failure)) : site.claim(outcome.reason as Error);
  });
}
