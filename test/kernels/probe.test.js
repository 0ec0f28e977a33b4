'use strict';

// With vectors of 16 lanes, the CPU device gives a 64x1 group sub-groups of 16 and an 8x8 group
// sub-groups of 8, so it really fails the probe. With 8 lanes it passes on any processor.

const { Queue } = require('safe-sycl');
const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { BUILD_TIMEOUT, command, onCpu } = require('./support');

const PASSING = { CL_CONFIG_CPU_VECTORIZER_MODE: '8' };
const FAILING = { CL_CONFIG_CPU_VECTORIZER_MODE: '16' };

beforeAll(() => buildPacks(['groups']), BUILD_TIMEOUT);

async function examine({ Queue, add }, pack) {
  const queue = new Queue();
  const values = Uint32Array.from({ length: 64 }, (_, i) => i);
  // Before any call of the probe, which the launch must therefore make for itself.
  const refusal = await queue
    .launch(require(pack).neighbours, { values }, { range: 64, localRange: 64 })
    .catch(({ name, code, message }) => ({ name, code, message }));
  return {
    refusal,
    first: values[0],
    probe: await queue.probeSubGroups(),
    capabilities: await queue.capabilities(),
    sums: [...(await add(Uint8Array.of(1, 2), 1, { queue }))],
    overflowAt: await add(Uint8Array.of(1, 255), 1, { queue }).catch(({ index }) => index),
  };
}

test('a device that passes earns warp_shuffle', () => {
  expect(inChild(examine, { data: folderOf('groups'), env: onCpu(PASSING) }).value).toEqual({
    first: 1,
    probe: { width: 8, laneMappingOk: true, failingShape: null },
    capabilities: { warpSize: 8, features: ['warp_shuffle'] },
    sums: [2, 3],
    overflowAt: 1,
  });
});

test.each(['host:0', syclCpu()])(
  'if it fails, %s refuses a kernel that needs warp_shuffle, and runs the built-ins',
  (id) => {
    const env = { ...FAILING, SAFE_SYCL_DEVICE: id };
    expect(inChild(examine, { data: folderOf('groups'), env }).value).toEqual({
      refusal: {
        name: 'RuntimeError',
        code: 'ERR_UNSUPPORTED_FEATURE',
        message: expect.stringMatching(/^neighbours: the kernel needs warp_shuffle/),
      },
      first: 0,
      probe: { width: 16, laneMappingOk: false, failingShape: [8, 8] },
      capabilities: { warpSize: 16, features: [] },
      sums: [2, 3],
      overflowAt: 1,
    });
  },
);

test('queues of the host and the SYCL CPU share one answer, which outlives them', async () => {
  const [first, second] = [new Queue('host:0'), new Queue(syclCpu())];
  first.dispose();
  const answer = await first.probeSubGroups();
  expect(answer.width).toBeGreaterThan(1);
  expect(await second.probeSubGroups()).toBe(answer);
  second.dispose();
});

test.each([
  ['works; sub-groups of 8, with warp_shuffle', PASSING],
  ['works; sub-groups of 16, without warp_shuffle, which only some kernel packs ask for', FAILING],
])('doctor says: %s', (text, env) => {
  const { status, stdout } = command(['doctor'], { env });
  expect(stdout).toMatch(/^All is well: /);
  expect(stdout).toContain(text);
  expect(status).toBe(0);
});

test('doctor --json has the toolchain and the probe', () => {
  const report = JSON.parse(command(['doctor', '--json'], { env: FAILING }).stdout);
  expect(report.compiler).toMatch(/icpx$/);
  expect(report.includeDir).toMatch(/native\/include$/);
  expect(report.devices.find(({ id }) => id === syclCpu())).toMatchObject({
    problem: null,
    subGroups: { width: 16, laneMappingOk: false, failingShape: [8, 8] },
    warpSize: 16,
    features: [],
  });
});
