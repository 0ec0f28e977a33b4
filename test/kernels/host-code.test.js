'use strict';

// The code that a pack has for the host gives what the SYCL CPU device gives.

const fs = require('node:fs');
const path = require('node:path');
const fc = require('fast-check');
const { Queue } = require('safe-sycl');
const { folderOf, loadPack } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { BUILD_TIMEOUT, ROOT, withNoRuntime } = require('./support');

let kernels;
const queues = [new Queue('host:0'), new Queue(syclCpu())];
beforeAll(async () => (kernels = await loadPack('host')), BUILD_TIMEOUT);
afterAll(() => queues.forEach((queue) => queue.dispose()));

test('every kernel without work-groups has it, but for those that need the runtime', () => {
  const manifest = JSON.parse(fs.readFileSync(path.join(folderOf('host'), 'manifest.json')));
  const names = (wanted) => manifest.kernels.filter(wanted).map(({ name }) => name);
  expect(names(({ form, host }) => (form === 'nd_range') === Boolean(host))).toEqual([
    'asks_the_device',
    'faultLater',
    'offsetInSycl',
    'roomy_4m',
  ]);
  expect(names(({ host }) => host?.approximates)).toEqual(['math_f32', 'math_f64']);
});

test.each(['baseline', 'avx2', 'avx512'])('with no runtime, the cases pass up to %s', (vectors) => {
  const scenario = async ({ Queue }, files) => {
    const needsGroups = /of groups: (?!atomics add|an embedded)|nd_range|row-major|limit/;
    const cases = files.flatMap((file) => require(file));
    const chosen = cases.filter(({ name }) => !needsGroups.test(name));
    const queue = new Queue('host:0');
    for (const { run } of chosen) await run(queue);
    return chosen.length;
  };
  const data = ['kernels', 'kernels-errors', 'kernels-context', 'kernels-groups'].map((file) =>
    path.join(ROOT, 'test/conformance/cases', file),
  );
  const env = withNoRuntime({ SAFE_SYCL_VECTORS: vectors });
  expect(inChild(scenario, { data, env }).value).toBeGreaterThan(40);
});

test("it takes the author's branch for devices", async () => {
  const answer = new Uint32Array(1);
  await queues[0].launch(kernels.which_branch, { answer });
  expect(answer[0]).toBe(1);
});

test("it has its own fma, since musl's gets these wrong", async () => {
  const tiny = 2 ** -127 + 2 ** -149;
  const narrow = Float32Array.of(2 ** -75 + 2 ** -98, 2 ** -75 - 2 ** -98, tiny);
  const wide = Float64Array.of(-1e-200, 1e-200, 0);
  await queues[0].launch(kernels.fuse, { narrow, wide });
  expect([narrow[0], wide[0]]).toEqual([tiny, -0]);

  const folder = path.join(folderOf('host'), 'host');
  const file = fs.readdirSync(folder).find((name) => name.startsWith('fuse-'));
  expect(fs.readFileSync(path.join(folder, file), 'latin1')).not.toMatch(/\0fmaf?\0/);
});

test('a kernel may have more private memory than its lanes could', async () => {
  const cells = Uint32Array.from({ length: 100 }, (_, i) => i);
  await queues[0].launch(kernels.roomy_800k, { cells }, { range: cells.length });
  expect(cells).toEqual(cells.map((_, i) => i + i * i));
});

// Only the last of each three divisions has an answer.
test.each([
  ['u8', Uint8Array, [200, 0, 7], [0, 0, 2], [3, 1]],
  ['i32', Int32Array, [-7, -(2 ** 31), 7], [0, -1, -2], [-3, 1]],
  ['u64', BigUint64Array, [2n ** 63n, 5n, 7n], [0n, 0n, 2n], [3n, 1n]],
])('a built-in %s division with no answer ends nothing', async (type, Type, x, y, answer) => {
  const [a, b] = [x, y].map((values) => Type.from(Array(40).fill(values).flat()));
  for (const queue of queues) {
    const [quotient, rest] = [new Type(a.length), new Type(a.length)];
    await queue.launch(kernels[`divide_${type}`], { a, b, quotient, rest }, { range: a.length });
    const found = Array.from({ length: 40 }, (_, i) => [quotient[3 * i + 2], rest[3 * i + 2]]);
    expect(found).toEqual(Array(40).fill(answer));
  }
});

/** Raises what the first failing step would, or gives what `winding` of the fixture gives. */
function winding(value, turns, table) {
  const seen = [0n, 0n, 0n, 0n];
  for (let turn = 0; turn < turns; turn++) {
    if (value >= 0n && turn >= table.length) throw new Error('invalid_argument');
    if (value >= 0n && table[turn] === 0) throw new Error('domain');
    value = fitting(value < 0n ? value * -3n : value / BigInt(table[turn]) - 1000n);
    seen[value & 3n] = fitting(seen[value & 3n] + value);
  }
  return fitting(fitting(fitting(seen[0] - seen[1]) + seen[2]) - seen[3]);
}

function fitting(value) {
  if (value === BigInt.asIntN(32, value)) return value;
  throw new Error(value < 0n ? 'underflow' : 'overflow');
}

const MODELS = {
  wind: (value, turns, table) => fitting(value + winding(value, turns, table)),
  wind_apart: (value, turns, table) => fitting(2n * winding(value, turns, table)),
};

/** The values, up to the first work-item that fails, and how it does. */
function expectedOf(name, values, turns, table) {
  const results = [];
  try {
    values.forEach((value, i) =>
      results.push(Number(MODELS[name](BigInt(value), turns[i], table))),
    );
    return { results };
  } catch ({ message: kind }) {
    return { results, error: { kind, index: results.length } };
  }
}

test.each(Object.keys(MODELS))('%s meets the model, and fails alike both ways', async (name) => {
  const launch = fc.record({
    rows: fc.integer({ min: 1, max: 12 }),
    seed: fc.integer({ min: 1, max: 9999 }),
    divisors: fc.array(fc.constantFrom(1, 2, -1, 7, 3, 5, 0), { minLength: 4, maxLength: 6 }),
    isTableLong: fc.boolean(),
    odd: fc.array(fc.tuple(fc.nat(599), fc.integer(), fc.nat(7)), { maxLength: 4 }),
  });
  let failures = 0;
  const property = async ({ rows, seed, divisors, isTableLong, odd }) => {
    const length = 50 * rows;
    const values = Int32Array.from({ length }, (_, i) => ((i * seed) % 4001) - 2000);
    const turns = Uint8Array.from({ length }, (_, i) => (i * seed) % 3);
    for (const [at, ...pair] of odd) [values[at % length], turns[at % length]] = pair;
    const table = Int32Array.from([...divisors, ...Array(isTableLong ? length : 0).fill(1)]);
    const { results, error } = expectedOf(name, values, turns, table);
    const outcomes = [];
    for (const queue of queues) {
      const args = { values: values.slice(), turns: turns.slice(), table };
      const range = name === 'wind' ? length : [rows, 50];
      const thrown = await queue.launch(kernels[name], args, { range }).catch((e) => e);
      expect([...args.values.subarray(0, results.length)]).toEqual(results);
      expect(thrown && { kind: thrown.kind, index: thrown.index }).toEqual(error);
      outcomes.push(thrown?.message);
    }
    expect(outcomes[0]).toBe(outcomes[1]);
    failures += Number(error !== undefined);
  };
  await fc.assert(fc.asyncProperty(launch, property), { seed: 24, numRuns: 150 });
  expect(failures).toBeGreaterThan(30);
  expect(failures).toBeLessThan(120);
});
