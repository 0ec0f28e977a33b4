'use strict';

// When the SYCL CPU device compiles a kernel, as the runtime's own trace of its calls tells.

const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { BUILD_TIMEOUT } = require('./support');

beforeAll(() => buildPacks(['launches']), BUILD_TIMEOUT);

function traced(scenario, input) {
  const { value: result, stdout } = inChild(scenario, {
    data: { pack: folderOf('launches'), ...input },
    env: { SAFE_SYCL_DEVICE: syclCpu(), SYCL_UR_TRACE: '2' },
  });
  return { result, compilations: stdout.match(/<--- urProgramCreateWithIL/g)?.length ?? 0 };
}

test.each([0, 2])('prepare compiles a kernel once, with %i launches after it', (launches) => {
  const scenario = async ({ Queue }, { pack, launches }) => {
    const { task } = require(pack);
    const [queue, cells] = [new Queue(), new Uint8Array(2)];
    await queue.prepare(task);
    for (let i = 0; i < launches; i++) await queue.launch(task, { cells, step: 1 });
    return cells[0];
  };
  expect(traced(scenario, { launches })).toEqual({ result: launches, compilations: 1 });
});

test('queues share a compiled kernel, and each keeps its own errors', () => {
  const scenario = async ({ Queue }, { pack, together }) => {
    const queues = Array.from({ length: 40 }, () => new Queue());
    const outcomes = [];
    for (const [i, queue] of queues.entries()) {
      const args = { cells: Uint8Array.of(i % 2 === 0 ? 0 : 255, 0), step: 1 };
      outcomes.push(
        queue.launch(require(pack).task, args).then(
          () => 'ok',
          ({ kind }) => kind,
        ),
      );
      if (!together) await outcomes[i];
    }
    return Promise.all(outcomes);
  };
  const result = Array(20).fill(['ok', 'overflow']).flat();
  expect(traced(scenario, { together: false })).toEqual({ result, compilations: 1 });
  expect(traced(scenario, { together: true }).result).toEqual(result);
});
