'use strict';

// Runs the manual's JavaScript, and compares what it prints with the text block that follows it.

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { isBuiltin } = require('node:module');
const path = require('node:path');

const root = path.resolve(__dirname, '../..');
const EXAMPLE = /^```js\n([^]*?)^```\n(?:\s*^```text\n([^]*?)^```$)?/gm;
const SPECIFIER = /\b(?:require\(|import\(|from |import )['"]([^'"]+)['"]/g;

const isAvailable = (name) => isBuiltin(name) || /^(safe-sycl|apache-arrow)(\/|$)/.test(name);
const withoutPlaces = (text) => text.replace(/(on thread -?\d+ at ).+?:\d+:/g, '$1…:');

/** A block that loads nothing and shows no output is a fragment of some larger program. */
function isRunnable({ code, output }) {
  const names = [...code.matchAll(SPECIFIER)].map(([, name]) => name);
  return (names.length > 0 || output !== undefined) && names.every(isAvailable);
}

function examplesOf(page) {
  const text = fs.readFileSync(path.join(root, page), 'utf8');
  return [...text.matchAll(EXAMPLE)]
    .map(({ 1: code, 2: output, index }) => {
      const line = text.slice(0, index).split('\n').length;
      return { line, code, output };
    })
    .filter(isRunnable);
}

/** What each example printed. One that throws ends the process, and so has no entry. */
function run(examples) {
  // Inside the package, so that its own name resolves.
  const folder = fs.mkdtempSync(path.join(root, 'build/examples-'));
  try {
    const files = examples.map(({ code, line }) => {
      const file = path.join(folder, `line-${line}.${/\brequire\(/.test(code) ? 'cjs' : 'mjs'}`);
      fs.writeFileSync(file, code);
      return file;
    });
    const args = [path.join(__dirname, 'run-in-turn.js'), ...files];
    const { stdout, stderr, status } = spawnSync(process.execPath, args, {
      encoding: 'utf8',
      timeout: 60_000,
    });
    return { printed: stdout.split('\0').slice(0, -1), problem: status === 0 ? '' : stderr };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const pages = fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`);
const suites = ['README.md', ...pages.filter((page) => page.endsWith('.md'))]
  .map((page) => [page, examplesOf(page)])
  .filter(([, examples]) => examples.length > 0);

describe.each(suites)('%s', (_, examples) => {
  let outcome;
  beforeAll(() => {
    outcome = run(examples);
  });

  test.each(examples.map((example, i) => ({ ...example, i })))('line $line', ({ output, i }) => {
    const { printed, problem } = outcome;
    expect(printed.length > i ? 'finished' : `did not finish: ${problem}`).toBe('finished');
    if (output !== undefined) expect(withoutPlaces(printed[i])).toBe(withoutPlaces(output));
  });
});
