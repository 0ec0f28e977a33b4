// safe-sycl/arrow: the operations on apache-arrow vectors. Importing it does not load apache-arrow.

import * as catalogue from './catalogue';
import type { DecimalBinary } from './types';

export * from './catalogue';
export { cast, checkBounds, removeTrailingZeros } from './conversions';
export { cumsum } from './cumsum';
export { dot, max, mean, min, sum } from './reductions';

// The table knows nothing of decimals, so the two functions that take them are declared again.

/** `a + b`. Decimals must have one scale, and the result must fit the greater precision. */
export const add: typeof catalogue.add & DecimalBinary = catalogue.add;

/** `a - b`. Decimals must have one scale, and the result must fit the greater precision. */
export const sub: typeof catalogue.sub & DecimalBinary = catalogue.sub;
