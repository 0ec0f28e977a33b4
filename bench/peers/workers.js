'use strict';

// The invoice loop on several threads, each over its own part of the lines, in shared memory.

const { once } = require('node:events');
const { isMainThread, parentPort, Worker, workerData } = require('node:worker_threads');
const { loop, loopOperands } = require('../queries/invoice');
const { mapColumns } = require('../queries/tables');
const { bothForms } = require('./javascript');

/** The loop's two forms, and a function that ends the workers. They stay alive between calls. */
function loopOnWorkers(lines, threads) {
  const share = Math.ceil(lines.customer.length / threads);
  const workers = Array.from({ length: threads }, (_, i) => {
    const part = mapColumns(lines, (array) => array.subarray(i * share, (i + 1) * share));
    return new Worker(__filename, { workerData: part });
  });
  const run = (form) => async () => {
    for (const worker of workers) worker.postMessage(form);
    const replies = await Promise.all(workers.map((worker) => once(worker, 'message')));
    const totals = Array.from(replies[0][0]);
    for (const [part] of replies.slice(1)) {
      for (let i = 0; i < part.length; i++) totals[i] += part[i];
    }
    return totals;
  };
  const stop = () => Promise.all(workers.map((worker) => worker.terminate()));
  return { forms: [run(0), run(1)], stop };
}

if (!isMainThread) {
  const forms = bothForms(loop, ...loopOperands(workerData));
  parentPort.on('message', (form) => parentPort.postMessage(forms[form]()));
}

module.exports = { loopOnWorkers };
