// A function with no Arrow operand cannot tell which copy of apache-arrow its caller uses, and
// `require`, `import` and a bundle each have their own. So each entry point names its copy.

import { adapterUsing } from './adapter';
import { fromWith, toArrowWith, type From, type ToArrow } from './formulas';
import { fromIPCWith, type FromIPC } from './ipc';
import { addCandidate, type Loader } from './library';

/** The public functions that make Arrow's objects from nothing, using the copy that `load` gives. */
export function functionsUsing(load: Loader): { from: From; fromIPC: FromIPC; toArrow: ToArrow } {
  addCandidate(load);
  const adapter = adapterUsing(load);
  const from = fromWith(adapter);
  return { from, fromIPC: fromIPCWith(from, load), toArrow: toArrowWith(adapter) };
}
