'use strict';

// Usage: node one-add.js [DEVICE | bare]
// With no argument it is a new user's first program, and with `bare` it leaves the package out.

const { peakMB } = require('../memory');

const [device] = process.argv.slice(2);
const finish = ([answer]) => console.log(JSON.stringify({ answer, peak: peakMB() }));

if (device === 'bare') {
  finish([3]);
} else {
  const { add, Queue } = require('safe-sycl');
  add(Int32Array.of(1), 2, device ? { queue: new Queue(device) } : {}).then(finish);
}
