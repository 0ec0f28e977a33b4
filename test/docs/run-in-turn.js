'use strict';

// Usage: node run-in-turn.js file...
// Runs scripts in one process, which starts the device once, and prints a NUL after each. A script
// need not await its own work, so it has finished only when the event loop has nothing left to do.

const { once } = require('node:events');
const { pathToFileURL } = require('node:url');

async function main() {
  for (const file of process.argv.slice(2)) {
    await import(pathToFileURL(file));
    await once(process, 'beforeExit');
    process.stdout.write('\0');
    // Wakes the loop, since an import alone may not.
    await new Promise(setImmediate);
  }
}

main();
