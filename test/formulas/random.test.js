'use strict';

// The engine reads its variables once, so each setting has a process of its own. The model is also
// several times faster there than under Jest.

const path = require('node:path');
const { runNodeSync } = require('../node');
const { FULL } = require('../tier');

const { FORMULA_RUNS = FULL ? '1' : '0.2', FORMULA_SEED = '' } = process.env;

/** Each setting is a device, its variables, and its share of FORMULA_RUNS. */
const USUAL = [
  ['host:0', {}, 1],
  ['host:0', { SAFE_SYCL_THREADS: '5' }, 0.4],
  ['host:0', { SAFE_SYCL_VECTORS: 'baseline' }, 0.3],
  // This device runs the same interpreter as a GPU.
  ['opencl:0', {}, FULL ? 1 : 0.5],
];
const MORE = [
  ['host:0', { SAFE_SYCL_THREADS: '1' }, 0.2],
  ['host:0', { SAFE_SYCL_VECTORS: 'avx2' }, 0.3],
  ['opencl:0', { SAFE_SYCL_COPY_HOST_ARRAYS: '1' }, 0.2],
];
const SETTINGS = FULL ? [...USUAL, ...MORE] : USUAL;

test.each(SETTINGS)(
  'random formulas agree with the model on %s, with %j',
  (device, variables, share) => {
    const env = {
      ...variables,
      FORMULA_RUNS: String(share * Number(FORMULA_RUNS)),
      FORMULA_SEED: FORMULA_SEED + Object.values(variables).join(),
    };
    const args = [path.join(__dirname, 'run.js'), device];
    const { status, stdout, stderr } = runNodeSync(args, { env });
    expect(stdout + stderr).toMatch(/^Device: .*\n\d+ passed, 0 failed\n$/);
    expect(status).toBe(0);
  },
);
