'use strict';

// Node frees another addon's buffers when their worker ends, whoever else holds them.

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { include_dir: headers } = require('node-api-headers');
const { resultOf, root, useKernels } = require('./support');

useKernels();

const addon = path.join(root, 'build/external_buffer.node');
beforeAll(() => {
  const source = path.join(__dirname, 'external_buffer.cpp');
  execFileSync('g++', ['-shared', '-fPIC', `-I${headers}`, source, '-o', addon]);
});

test("a worker can be terminated while a kernel uses another addon's buffer", async () => {
  const status = await resultOf(
    async ({ Gate, inWorker, sleep }, addon) => {
      const gate = new Gate();
      const work = async ({ Queue, Gate, sum }, { addon, flags }) => {
        // Node cleans up the newest thing first, so the buffer must be younger than our addon.
        await sum(new Uint8Array(2 ** 24));
        const values = new Uint32Array(require(addon)());
        void new Gate(flags).hold(new Queue(), values, values);
      };
      const worker = inWorker(work, { addon, flags: gate.flags });
      await gate.entered();
      const terminated = worker.terminate();
      await sleep(200);
      gate.open();
      return terminated;
    },
    { data: addon },
  );
  expect(status).toBe(1);
});
