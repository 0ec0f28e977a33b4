'use strict';

const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { BUILD_TIMEOUT } = require('./support');

beforeAll(() => buildPacks(['launches', 'groups', 'matrix']), BUILD_TIMEOUT);

async function launchAll({ Queue }, [launches, groups, matrix]) {
  const queue = new Queue();
  for (const cacheConfig of [undefined, 'large_slm', 'large_data', undefined]) {
    await queue.launch(require(launches).nothing, {}, { cacheConfig });
  }
  const values = new Uint32Array(1);
  const group = { range: 1, localRange: 1, cacheConfig: 'large_slm' };
  await queue.launch(require(groups).reverse, { values, copy: 1 }, group);
  await queue.launch(require(groups).prefers_data, { values }, { range: 1 });

  const [a, c] = [new Int32Array(1), new BigInt64Array(1)];
  const args = { a, b: a, c, tile_a: 1, tile_b: 1, rows: 1, inner: 1, columns: 1 };
  await queue.launch(require(matrix).multiply, args, { range: [1, 1], localRange: [1, 1] });
}

test('cache_config reaches the SYCL back end, per launch and embedded', () => {
  const packs = ['launches', 'groups', 'matrix'].map(folderOf);
  const { stdout } = inChild(launchAll, {
    data: packs,
    env: { SAFE_SYCL_DEVICE: syclCpu(), SYCL_UR_TRACE: '2' },
  });
  const beforeEachLaunch = stdout.split('---> urEnqueueKernelLaunch').slice(0, -1);
  const requests = beforeEachLaunch.map((calls) => calls.match(/(?<=CACHE_CONFIG_)LARGE_\w+/g));
  const [slm, data] = [['LARGE_SLM'], ['LARGE_DATA']];
  expect(requests).toEqual([null, slm, data, null, slm, data, slm]);
});
