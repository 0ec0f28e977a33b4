'use strict';

// How formulas are compiled for NVIDIA cards. The mock driver runs no kernel, so these tests look at
// what is compiled and when, and have NVIDIA's assembler check it.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fromConda } = require('../platforms/fetch');
const { FULL } = require('../tier');
const { useMockDriver } = require('./mock-driver');
const { BUILD_TIMEOUT, emptyFolder } = require('./support');

const { onMock } = useMockDriver('mock-formulas');

/** `scenario` gets the package, a function that runs a formula and gives its first stage, and more. */
function compiling(scenario, input) {
  const folder = emptyFolder('pasted');
  const withTools = `(safe, data) => {
    const stageOf = async (queue, term, a = Int32Array.of(1, 2, 3)) => {
      let stage;
      const onTiming = ({ stages }) => ([stage] = stages);
      await safe.from({ a }).aggregate((r) => ({ x: term(r.a).sum() }), { queue, onTiming });
      return stage;
    };
    return (${scenario})(safe, stageOf, data);
  }`;
  const { result } = onMock(withTools, { folder, ...input }, { MOCK_CUDA_FORMULAS: folder });
  const files = fs.readdirSync(folder).filter((name) => name.endsWith('.ptx'));
  return { result, files: files.map((name) => path.join(folder, name)) };
}

test('calls are interpreted while the driver compiles, and `compiled` waits for it', () => {
  const scenario = async ({ Queue }, stageOf, { folder }) => {
    const fs = require('node:fs');
    const [queue, twice] = [new Queue(), (a) => a.mul(2)];
    fs.writeFileSync(`${folder}/wait`, '');
    const before = [await stageOf(queue, twice), await stageOf(queue, twice)];
    const signal = AbortSignal.timeout(30);
    const waiting = await queue.compiled({ signal }).catch(({ name }) => name);
    fs.rmSync(`${folder}/wait`);
    await queue.compiled();
    const stages = [...before, await stageOf(queue, twice), await stageOf(new Queue(), twice)];
    return { waiting, compiled: stages.map(({ compiled }) => compiled) };
  };
  const { result, files } = compiling(scenario);
  expect(result).toEqual({ waiting: 'TimeoutError', compiled: [false, false, true, true] });
  expect(files).toHaveLength(1);
});

test('a process that exits waits for the kernel in hand, and begins no other', () => {
  const scenario = async ({ Queue }, stageOf, { folder }) => {
    const queue = new Queue();
    require('node:fs').writeFileSync(`${folder}/wait`, '');
    await stageOf(queue, (a) => a.mul(2));
    await stageOf(queue, (a) => a.add(2));
    await queue.compiled({ signal: AbortSignal.timeout(200) }).catch(() => {});
    require('node:child_process').spawn('sh', ['-c', `sleep 1; rm '${folder}/wait'`]);
    process.exit();
  };
  expect(compiling(scenario).files).toHaveLength(1);
});

test('a kernel serves other literals and lengths, but not other operations or types', () => {
  const scenario = async ({ Queue }, stageOf) => {
    const queue = new Queue();
    await stageOf(queue, (a) => a.mul(2));
    await queue.compiled();
    const stages = [
      await stageOf(queue, (a) => a.mul(-77), new Int32Array(100_000)),
      await stageOf(queue, (a) => a.add(2)),
      await stageOf(queue, (a) => a.mul(2), Int16Array.of(1)),
    ];
    return stages.map(({ compiled }) => compiled);
  };
  expect(compiling(scenario).result).toEqual([true, false, false]);
});

test('`compileFormulas: false` neither compiles a formula nor uses its kernel', () => {
  const scenario = async ({ Queue }, stageOf) => {
    const [usual, plain] = [new Queue(), new Queue(undefined, { compileFormulas: false })];
    await stageOf(plain, (a) => a.add(2));
    await stageOf(usual, (a) => a.mul(2));
    await usual.compiled();
    return (await stageOf(plain, (a) => a.mul(2))).compiled;
  };
  const { result, files } = compiling(scenario);
  expect({ result, kernels: files.length }).toEqual({ result: false, kernels: 1 });
});

test('a formula that the driver refuses, or that is too long, stays interpreted and says why', () => {
  const scenario = async ({ Queue }, stageOf, { folder }) => {
    require('node:fs').writeFileSync(`${folder}/refuse`, '');
    const queue = new Queue();
    await stageOf(queue, (a) => a.mul(2));
    await queue.compiled();
    const long = (a) => Array.from({ length: 300 }).reduce((x) => x.add(a), a);
    return [await stageOf(queue, (a) => a.mul(2)), await stageOf(queue, long)];
  };
  const { result, files } = compiling(scenario);
  expect(result).toMatchObject([
    { device: 'cuda:0', compiled: false, refusal: expect.stringContaining('a mock fault') },
    { device: 'cuda:0', compiled: false, refusal: 'the formula is too long to compile' },
  ]);
  expect(files).toHaveLength(1);
});

test('the kernel that has gone unused for longest makes room for the 257th', () => {
  const scenario = async ({ Queue }, stageOf) => {
    const queue = new Queue();
    // The nine bits of `n` choose nine operations.
    const shape = (n) => (a) =>
      Array.from({ length: 9 }).reduce((x, _, bit) => ((n >> bit) & 1 ? x.add(a) : x.sub(a)), a);
    const run = (n) => stageOf(queue, shape(n), BigInt64Array.of(1n));
    for (let n = 0; n < 256; n++) await run(n);
    await queue.compiled();
    const stages = [await run(0), await run(256), await run(0), await run(2), await run(1)];
    return stages.map(({ compiled }) => compiled);
  };
  expect(compiling(scenario).result).toEqual([true, false, true, true, false]);
});

test(
  "NVIDIA's assembler takes the kernels of random formulas",
  () => {
    const scenario = async ({ decimal, Queue }, stageOf, { runs }) => {
      const queue = new Queue();
      // This calls the functions that want the most registers.
      await stageOf(queue, (a) => a.cast(decimal(38, 2)).div(a, { scale: 2, rounding: 'floor' }));
      for (const { name, submit } of require('./test/formulas/properties')) {
        if (!name.endsWith('over a few rows')) continue;
        await submit(queue, runs);
        await queue.compiled();
      }
    };
    const { files } = compiling(scenario, { runs: FULL ? 60 : 5 });
    expect(files.length).toBeGreaterThan(20);
    const ptxas = path.join(fromConda('cuda-nvcc-tools=12'), 'bin/ptxas');
    for (const file of files) {
      const args = ['--gpu-name=sm_75', '--compile-only', file, '--output-file', `${file}.cubin`];
      expect(execFileSync(ptxas, args, { encoding: 'utf8' })).toBe('');
    }
  },
  BUILD_TIMEOUT,
);
