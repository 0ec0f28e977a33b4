'use strict';

// Usage: node scripts/lint.js [--fix] [path...]
// Runs every checker even after one fails, so that a single run shows all there is to fix.

const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { buildJavaScript } = require('./build');
const { clangTidy } = require('./lint/clang-tidy');
const { includeFaults } = require('./lint/includes');

const root = path.resolve(__dirname, '..');

/** The files under `paths`, or in the whole project, that git tracks or would track. */
function listFiles(paths) {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--'];
  const listing = execFileSync('git', [...args, ...paths], { cwd: root, encoding: 'utf8' });
  return listing.split('\0').filter((file) => file && fs.existsSync(path.join(root, file)));
}

function passes(program, args, environment) {
  const env = { ...process.env, ...environment };
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio: 'inherit' });
  if (error) throw error;
  return status === 0;
}

function npmTool(name, args) {
  return passes(path.join(root, 'node_modules/.bin', name), args);
}

async function clangFormat(files, fix) {
  const compiler = await require('../dist/tools/toolchain').ensureCompiler();
  const program = compiler.tool('clang-format');
  if (!program) throw new Error('clang-format is neither in the toolchain nor on PATH');
  const mode = fix ? ['-i'] : ['--dry-run', '-Werror'];
  return passes(program, [...mode, ...files], compiler.environment);
}

function includeDirection() {
  const faults = includeFaults(path.join(root, 'native'));
  for (const fault of faults) console.log(`native: ${fault}`);
  return faults.length === 0;
}

const checkers = [
  {
    name: 'eslint',
    pattern: /\.[jt]s$/,
    check: (files, fix) =>
      npmTool('eslint', ['--max-warnings=0', ...(fix ? ['--fix'] : []), ...files]),
  },
  {
    name: 'prettier',
    pattern: /\.([jt]s|json|md|ya?ml)$/,
    check: (files, fix) =>
      npmTool('prettier', ['--log-level=warn', fix ? '--write' : '--check', ...files]),
  },
  {
    name: 'tsc',
    pattern: /\.ts$/,
    check: () => npmTool('tsc', ['--noEmit', '--tsBuildInfoFile', 'build/lint.tsbuildinfo']),
  },
  { name: 'dependency-cruiser', pattern: /^lib\//, check: () => npmTool('depcruise', ['lib']) },
  { name: 'clang-format', pattern: /\.[ch]pp$/, check: clangFormat },
  { name: 'includes', pattern: /^native\/.*\.[ch]pp$/, check: includeDirection },
  { name: 'clang-tidy', pattern: /^native\/.*\.cpp$/, check: clangTidy },
];

async function main() {
  const { values, positionals } = parseArgs({
    options: { fix: { type: 'boolean' } },
    allowPositionals: true,
  });
  const files = listFiles(positionals.map((given) => path.resolve(given)));
  if (files.length === 0) throw new Error(`no project files in ${positionals.join(', ')}`);

  // A fresh clone has neither the checkers nor the code that finds clang-format.
  const needed = ['node_modules/.bin/eslint', 'dist/tools/toolchain/index.js'];
  if (!needed.every((file) => fs.existsSync(path.join(root, file)))) buildJavaScript();

  const failed = [];
  for (const { name, pattern, check } of checkers) {
    const matching = files.filter((file) => pattern.test(file));
    if (matching.length > 0 && !(await check(matching, values.fix))) failed.push(name);
  }
  if (failed.length > 0) throw new Error(`${failed.join(', ')} failed`);
}

main().catch((error) => {
  console.error(`lint: ${error.message}`);
  process.exitCode = 1;
});
