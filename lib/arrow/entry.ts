// A function with no Arrow operand cannot tell which copy of apache-arrow its caller uses, and
// `require`, `import` and a bundle each have their own. So each entry point names its copy.

import { fromIPCWith, type FromIPC } from './ipc';
import { addCandidate, type Loader } from './library';

/** The public functions that make Arrow's objects from nothing, using the copy that `load` gives. */
export function functionsUsing(load: Loader): { fromIPC: FromIPC } {
  addCandidate(load);
  return { fromIPC: fromIPCWith(load) };
}
