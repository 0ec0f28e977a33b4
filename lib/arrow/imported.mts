// safe-sycl/arrow as `import` finds it. It differs from index.ts only in its copy of apache-arrow.

import { functionsUsing } from './entry.js';
import required from './index.js';

export * from './index.js';
export const { from, fromIPC, toArrow } = functionsUsing(() => import('apache-arrow'));
export default { ...required, from, fromIPC, toArrow };
