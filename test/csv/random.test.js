'use strict';

const { inChild } = require('../node');
const { FULL } = require('../tier');

const small = Array.from({ length: FULL ? 500 : 20 }, (_, i) => 30 + 20 * i);
const sizes = [...small, ...(FULL ? [1e6, 1e6, 1e6, 3e6, 8e6] : [7e5])];

test.each(FULL ? [1, 2, 3, 5, 16] : [1, 5])(
  'random files in random chunks agree with csv-parse, on %i threads',
  (threads) => {
    const { value: compared } = inChild(({ compareFiles }, data) => compareFiles(data), {
      tools: require.resolve('./random-files'),
      data: { seed: 1000 + threads, sizes },
      env: { SAFE_SYCL_THREADS: String(threads) },
    });
    expect(compared).toBeGreaterThan(3000);
  },
);
