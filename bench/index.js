'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { Queue } = require('safe-sycl');
const { chart } = require('./chart');
const { newBuffers, operands } = require('./data');
const { once, placed, race, verifyEach } = require('./measure');
const { kernelPeer } = require('./peers/kernels');
const { nativePeer, vectorsOf } = require('./peers/native');
const { missing } = require('./peers/optional');
const { startPytorch } = require('./peers/pytorch');
const { isMet, line, rounded } = require('./report');

// `calls` is first, since starting a process takes longer once this one is large.
const EVERYWHERE = ['calls', 'elementwise', 'reductions', 'sizes'];
const ON_HOST = [
  'peers',
  'formulas',
  'everyday',
  'threads',
  'steps',
  'text',
  'times',
  'rows',
  'csv',
  'arrow',
  'host-kernels',
];
const ON_SYCL = ['device-formulas', 'user-kernels'];
const SUITES = [...EVERYWHERE, ...ON_HOST, ...ON_SYCL];

const USAGE = `Usage: npm run bench -- [options]
  --device SELECTOR  The device to measure; host:0 by default
  --suite NAME       One of ${SUITES.join(', ')}; may be repeated
  --only PATTERN     The rows whose names match a regular expression
  --rows COUNT       The rows of device-formulas, a power of two; 2^27 on a GPU, else 2^22.
                     It also sets those of threads
  --vectors NAME     The host's widest instructions: avx512, avx2 or baseline
  --no-pytorch       Leaves PyTorch out, which is otherwise measured on an NVIDIA card
  --out FOLDER       Where the JSON and the chart go; build/bench by default
SAFE_SYCL_THREADS sets the host's threads, and the peers take as many.`;

function readOptions() {
  const { values } = parseArgs({
    options: {
      device: { type: 'string', default: 'host:0' },
      suite: { type: 'string', multiple: true },
      only: { type: 'string', default: '' },
      rows: { type: 'string' },
      vectors: { type: 'string' },
      out: { type: 'string', default: path.join(__dirname, '../build/bench') },
      'no-pytorch': { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const unknown = values.suite?.find((suite) => !SUITES.includes(suite));
  if (unknown) throw new Error(`there is no suite '${unknown}'; there are ${SUITES.join(', ')}`);
  const rows = values.rows === undefined ? undefined : Number(values.rows);
  if (rows !== undefined && !(rows >= 2 ** 14 && Number.isInteger(Math.log2(rows))))
    throw new Error(`--rows must be a power of two, 16384 or more (got ${values.rows})`);
  return { ...values, rows, only: new RegExp(values.only) };
}

/** Bytes read and written per millisecond, by the quicker of our copy kernel and PyTorch's copy. */
async function measureCopy({ queue, bytes, large, floor, pytorch, rounds }) {
  const [peer, data] = [await floor(), large('u64', 'add')];
  const { copy } = await placed(queue, data, async (arrays) => {
    const contenders = { copy: peer.copy(arrays) };
    await verifyEach(queue, data, arrays.out, contenders, (x) => x);
    return race(contenders, rounds);
  });
  const torch = await pytorch.time('copy', { ...data, type: 'i64' }, rounds);
  return (2 * bytes) / Math.min(copy, torch ?? Infinity);
}

/** What every suite is given. */
async function setUp(queue, options) {
  const { device } = queue;
  const [host, gpu] = [device.backend === 'host', device.type === 'gpu'];
  const bytes = gpu ? 2 ** 30 : 2 ** 27;
  const buffers = once(() => newBuffers(bytes));
  const bench = {
    queue,
    host,
    gpu,
    bytes,
    rows: options.rows ?? (gpu ? 2 ** 27 : 2 ** 22),
    askedRows: options.rows,
    threads: device.computeUnits,
    // A GPU's calls are short, and need more of them for a steady median.
    rounds: gpu ? 301 : 21,
    /** Operands of the full size. They take the place of the last ones. */
    large: (type, shape) => operands(type, shape, bytes, buffers()),
    /** The peer that does the same work and checks nothing. */
    floor: once(() => (host ? nativePeer(device) : kernelPeer(queue))),
    pytorch: await startPytorch(device, !options['no-pytorch']),
    copyRate: once(async () => {
      const rate = await measureCopy(bench);
      bench.copyGBps = rate / 1e6;
      console.log(`  Copying runs at ${rounded(bench.copyGBps)} GB/s.`);
      return rate;
    }),
  };
  return bench;
}

/** A row that throws, as one with a wrong answer does, gives no figure and fails the run. */
async function runSuites(bench, suites, only) {
  const [results, failed] = [[], []];
  for (const suite of suites) {
    const heading = once(() => console.log(suite));
    async function row(work, measure) {
      if (!only.test(work)) return;
      heading();
      try {
        const result = await measure();
        if (!result) return;
        results.push({ suite, work, ...result });
        console.log(line(results.at(-1)));
      } catch (error) {
        failed.push(work);
        console.log(`  ${work} FAILED: ${error.stack}`);
      }
    }
    await require(`./suites/${suite}`)({ ...bench, row });
  }
  return { results, failed };
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  if (options.vectors) process.env.SAFE_SYCL_VECTORS = options.vectors;
  const bench = await setUp(new Queue(options.device), options);
  const { device } = bench.queue;
  if (options.vectors && (!bench.host || vectorsOf(device) !== options.vectors))
    throw new Error(`--vectors ${options.vectors} was asked for, but the device is ${device.name}`);
  console.log(
    `${device.name} (${device.id}, ${device.computeUnits} compute units), Node ${process.version},`,
    `operands of ${bench.bytes / 2 ** 20} MiB`,
  );

  const suites = options.suite ?? [...EVERYWHERE, ...(bench.host ? ON_HOST : ON_SYCL)];
  const { results, failed } = await runSuites(bench, suites, options.only);
  bench.pytorch.stop();
  if (results.length + failed.length === 0) throw new Error('no row was measured');

  const run = {
    device,
    node: process.version,
    operandBytes: bench.bytes,
    residentRows: bench.rows,
    copyGBps: bench.copyGBps,
    absentPeers: [...missing],
    failed,
    results,
  };
  const stem = path.join(options.out, [device.backend, options.vectors ?? []].flat().join('-'));
  fs.mkdirSync(options.out, { recursive: true });
  fs.writeFileSync(`${stem}.json`, `${JSON.stringify(run, null, 2)}\n`);
  fs.writeFileSync(`${stem}.svg`, chart(run));
  const missed = results.filter(({ ratios }) => !ratios.every(isMet)).map(({ work }) => work);
  console.log(`Targets missed: ${missed.join('; ') || 'none'}`);
  if (missing.size > 0) console.log(`Not measured against: ${[...missing].join(', ')}`);
  console.log(`Wrote ${stem}.json and ${stem}.svg`);
  if (failed.length > 0) throw new Error(`these rows failed: ${failed.join('; ')}`);
}

main().catch((error) => {
  console.error(`bench: ${error.message}`);
  process.exit(1);
});
