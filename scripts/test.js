'use strict';

// Usage: node scripts/test.js [jest arguments]

const { spawnSync } = require('node:child_process');
const { availableParallelism } = require('node:os');

// Jest would leave a core free, and on two cores that means running one file at a time.
const workers = `--maxWorkers=${Math.min(availableParallelism(), 8)}`;
const args = [require.resolve('jest/bin/jest'), workers, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
