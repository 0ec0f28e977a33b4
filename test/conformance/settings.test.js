'use strict';

// The cases again, under the settings that a process reads once.

const { runNodeSync } = require('../node');
const { FULL } = require('../tier');
const { syclCpu } = require('./sycl-cpu');

const BUILT_IN = FULL ? '^(?!kernels of )' : '^(mul (u16|i64)|add f32|sum i64|min f32):';
/** The cases with enough rows to be shared among threads. */
const LONG = FULL ? '^(sub|sum|min|cumsum) ' : '^((sub|sum|min|cumsum) i64:|sum f64: .*any length)';
/** A few of every way to use memory. */
const MEMORY = `^(sub|sum|min|cumsum|checkBounds) (i16${FULL ? '|i128|f32' : ''}):|^cast i16: changes width`;

test.each([
  ['host:0', { SAFE_SYCL_VECTORS: 'baseline' }, BUILT_IN],
  ['host:0', { SAFE_SYCL_VECTORS: 'avx2' }, BUILT_IN],
  ['host:0', { SAFE_SYCL_THREADS: '1' }, LONG],
  ['host:0', { SAFE_SYCL_THREADS: '7' }, LONG],
  ['host:0', { SAFE_SYCL_COPY_BUFFERS: '1' }, MEMORY],
  [syclCpu(), { SAFE_SYCL_COPY_BUFFERS: '1' }, '^sub i16:'],
  [syclCpu(), { SAFE_SYCL_COPY_HOST_ARRAYS: '1' }, FULL ? MEMORY : '^(sub|cumsum) i16:'],
])(
  'the cases pass on %s with %j',
  (device, env, filter) => {
    const args = [require.resolve('./run'), device, '--filter', filter];
    const { status, stdout } = runNodeSync(args, { env });
    expect(stdout).toMatch(/^Device: .+\n[1-9]\d+ passed, 0 failed\n$/);
    expect(status).toBe(0);
  },
  600_000,
);
