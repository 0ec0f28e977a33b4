'use strict';

// Usage: npm run bench -- [--device SELECTOR] [--suite NAME]... [--only PATTERN] [--out FOLDER]

const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { Queue } = require('safe-sycl');
const { buildPack } = require('../dist/tools/build');
const { chunkLength } = require('../dist/api/geometry');
const { findCompiler } = require('../dist/tools/toolchain');
const { chart } = require('./chart');
const { operands } = require('./data');
const { placed, race, verifyEach } = require('./measure');
const { startPytorch } = require('./peers/pytorch');
const { isMet, line, rounded } = require('./report');

const root = path.resolve(__dirname, '..');
const SUITES = ['elementwise', 'reductions', 'user-kernels', 'calls', 'sizes', 'peers'];

/** On a machine with no compiler, the pack must have been built elsewhere. */
async function loadKernels() {
  const out = path.join(root, 'build/packs/bench');
  if (findCompiler() && !process.env.SAFE_SYCL_PREBUILT_PACKS) {
    await buildPack({
      sources: ['unchecked.cpp', 'user.cpp'].map((file) => path.join(__dirname, 'kernels', file)),
      out,
      workDir: path.join(root, 'build/bench-objects'),
      includes: [path.join(root, 'native/kernels')],
      flags: ['-Wall', '-Wextra', '-Werror'],
      log: console.error,
    });
  }
  return require(out);
}

/** Bytes read and written per millisecond, by the quicker of our copy kernel and PyTorch's copy. */
async function measureCopy({ queue, bytes, kernels, pytorch, rounds }) {
  const data = operands('u64', 'add', bytes);
  const { copy } = await placed(queue, data, async ({ a, out }) => {
    const args = { a, result: out };
    const range = data.length / chunkLength(queue.device, ['u64']);
    const contenders = { copy: () => queue.launch(kernels.copy, args, { range }) };
    await verifyEach(queue, data, out, contenders, (x) => x);
    return race(contenders, rounds);
  });
  return (
    (2 * bytes) /
    Math.min(copy, (await pytorch.time('copy', { ...data, type: 'i64' }, rounds)) ?? Infinity)
  );
}

async function main() {
  const { values: options } = parseArgs({
    options: {
      device: { type: 'string' },
      suite: { type: 'string', multiple: true, default: SUITES },
      only: { type: 'string', default: '' },
      out: { type: 'string', default: path.join(root, 'build/bench') },
    },
  });
  const unknown = options.suite.find((suite) => !SUITES.includes(suite));
  if (unknown) throw new Error(`there is no suite '${unknown}'; there are ${SUITES.join(', ')}`);

  const queue = new Queue(options.device);
  const { device } = queue;
  const gpu = device.type === 'gpu';
  const bytes = gpu ? 2 ** 30 : 2 ** 27;
  const wanted = (work) => new RegExp(options.only).test(work);
  const bench = {
    queue,
    gpu,
    bytes,
    wanted,
    // A GPU's calls are short, and need more of them for a steady median.
    rounds: gpu ? 301 : 41,
    kernels: await loadKernels(),
    pytorch: await startPytorch(device),
  };
  bench.copyRate = await measureCopy(bench);
  console.log(
    `${device.name} (${device.id}, ${device.computeUnits} compute units), Node ${process.version}`,
  );
  console.log(
    `Operands of ${bytes / 2 ** 20} MiB; copy bandwidth ${rounded(bench.copyRate / 1e6)} GB/s`,
  );

  const results = [];
  for (const suite of options.suite) {
    console.log(suite);
    const report = (work, times, ratios) => {
      results.push({ suite, work, times, ratios });
      console.log(line(results.at(-1)));
    };
    await require(`./suites/${suite}`)({ ...bench, report });
  }

  bench.pytorch.stop();

  const run = {
    device,
    node: process.version,
    operandBytes: bytes,
    copyGBps: bench.copyRate / 1e6,
    results,
  };
  const stem = path.join(options.out, device.type);
  fs.mkdirSync(options.out, { recursive: true });
  fs.writeFileSync(`${stem}.json`, `${JSON.stringify(run, null, 2)}\n`);
  fs.writeFileSync(`${stem}.svg`, chart(run));
  const missed = results.filter(({ ratios }) => !ratios.every(isMet)).map(({ work }) => work);
  console.log(`Targets missed: ${missed.join('; ') || 'none'}\nWrote ${stem}.json and ${stem}.svg`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
