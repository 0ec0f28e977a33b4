'use strict';

const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { add, sum } = require('safe-sycl');
const { FACTS } = require('../../dist/core/element-types');
const { bytesOf, MODELS, operands, verify } = require('../data');
const { faster, figure, placed, race, verifyEach } = require('../measure');
const javascript = require('../peers/javascript');

const MIB = 2 ** 20;

/** Returns a function that gives the most memory taken since, on the host and on an NVIDIA card. */
function watchMemory({ backend, id }) {
  const query = [
    '--query-gpu=memory.used',
    '--format=csv,noheader,nounits',
    '-i',
    id.split(':')[1],
  ];
  const card = () => (backend === 'cuda' ? Number(execFileSync('nvidia-smi', query)) * MIB : 0);
  const peak = () => /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1] * 1024;
  fs.writeFileSync('/proc/self/clear_refs', '5');
  const before = peak() + card();
  return () => peak() + card() - before;
}

async function growth({ queue, report }) {
  for (let power = 20; power <= 28; power += 2) {
    const data = operands('i32', 'add', 4 * 2 ** power);
    await placed(queue, data, async ({ a, b, out }) => {
      const contenders = { ours: () => add(a, b, { out, queue }) };
      await verifyEach(queue, data, out, contenders, MODELS.add);
      const taken = watchMemory(queue.device);
      const times = await race(contenders, 15);
      await sum(out, { queue });
      report(`i32 add, 2^${power} elements`, times, [
        figure('per element', (times.ours * 1e9) / data.length, 'ps'),
        figure('extra memory', taken() / MIB, 'MiB', { most: 256 }),
      ]);
    });
  }
}

// Typed arrays in and out, so a GPU pays for its transfers.
async function payOff({ queue, report }) {
  for (const type of ['i32', 'i64', 'i128']) {
    for (let power = 8; power <= 22; power += 2) {
      const data = operands(type, 'add', FACTS[type].bytes * 2 ** power);
      const { a, b, out } = data;
      const rounds = power < 16 ? 301 : 15;
      const times = await race({ ours: () => add(a, b, { out, queue }) }, rounds);
      verify(data, out, MODELS.add);
      Object.assign(
        times,
        await race(
          { JavaScript: () => javascript[`add_${type}`](a, b, out) },
          Math.ceil(rounds / 3),
        ),
      );
      report(`${type} add from the host, 2^${power}`, times, [
        faster('JavaScript', times.ours, times.JavaScript),
      ]);
    }
  }
}

async function transfers({ queue, bytes, gpu, report }) {
  if (!gpu) return;
  const { a } = operands('u32', 'add', bytes);
  const uploaded = await queue.upload(a);
  assert(bytesOf(await uploaded.download()).equals(bytesOf(a)));
  const calls = {
    upload: async () => (await queue.upload(a)).dispose(),
    download: () => uploaded.download(),
  };
  for (const [work, ours] of Object.entries(calls)) {
    const times = await race({ ours }, 11);
    report(work, times, [figure('rate', bytes / times.ours / 1e6, 'GB/s', { least: 20 })]);
  }
  uploaded.dispose();
}

/** How time and memory follow size, and from what size the device pays off. */
module.exports = async function sizes(bench) {
  for (const part of [transfers, growth, payOff]) if (bench.wanted(part.name)) await part(bench);
};
