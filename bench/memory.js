'use strict';

// The most memory that this process has held, in MB. It needs Linux: getrusage would count the
// memory of the parent that started it.

const fs = require('node:fs');

function peakMB() {
  return (/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1] * 1024) / 1e6;
}

/** Returns a function that gives the most that has been taken since, beyond what is held now. */
async function watchMemory() {
  // Garbage that was freed later would hide as much of what is taken. V8 frees it on another thread.
  require('node:v8').setFlagsFromString('--expose-gc');
  require('node:vm').runInNewContext('gc')();
  await require('node:timers/promises').setTimeout(200);
  fs.writeFileSync('/proc/self/clear_refs', '5');
  const before = peakMB();
  return () => peakMB() - before;
}

module.exports = { peakMB, watchMemory };
