'use strict';

const { Queue } = require('safe-sycl');
const { buildPacks, folderOf } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { BUILD_TIMEOUT } = require('./support');

beforeAll(() => buildPacks(['launches']), BUILD_TIMEOUT);

describe.each(['host:0', syclCpu()])('a kernel on views on %s', (id) => {
  const range = 20_000;
  const numbers = Uint16Array.from({ length: 3 * range }, (_, i) => i + 1);
  let queue, array;
  beforeEach(async () => {
    queue = new Queue(id);
    array = await queue.upload(numbers);
  });
  afterEach(() => queue.dispose());

  const at = (start, length = range) => array.subarray(start, start + length);
  const launch = (args) => queue.launch(require(folderOf('launches')).two_steps, args, { range });
  const spare = () => ({ b: new Uint16Array(range).fill(1), second: queue.alloc('u16', range) });

  test.each([range + 3, 2, 1, 0])('reads from 1 as it was, and writes from %i', async (start) => {
    await launch({ a: at(1), first: at(start), ...spare() });
    const wanted = numbers.slice();
    wanted.set(
      numbers.subarray(1, range + 1).map((x) => x - 1),
      start,
    );
    expect(await array.download()).toEqual(wanted);
  });

  test('cannot reach beyond a view', async () => {
    const failure = launch({ a: at(range), first: at(1, 5), ...spare() });
    await expect(failure).rejects.toMatchObject({ name: 'InvalidArgumentError', index: 5 });
    expect((await array.download()).subarray(6)).toEqual(numbers.subarray(6));
  });

  test('is refused if two that it writes overlap in part', async () => {
    const failure = launch({ ...spare(), a: at(2 * range), first: at(0), second: at(1) });
    await expect(failure).rejects.toThrow('overlap in part');
  });
});
