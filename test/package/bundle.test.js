'use strict';

// A program that esbuild has bundled, with and without the package installed beside it.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { buildSync } = require('esbuild');
const { ROOT, runNodeSync } = require('../node');

const PROGRAM = `import { add, from, OverflowError } from 'safe-sycl';
import { from as fromArrow } from 'safe-sycl/arrow';
const a = Uint8Array.of(1, 255);
from({ a }).aggregate((r) => ({ total: r.a.sum() })).then(async ({ total }) => {
  const error = await add(a, 1).catch((reason) => reason);
  console.log(String(total), error instanceof OverflowError, error.file, typeof fromArrow);
});`;

let project;
let link;
beforeEach(() => {
  project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-')));
  link = path.join(project, 'node_modules/safe-sycl');
  fs.mkdirSync(path.dirname(link));
  fs.symlinkSync(ROOT, link);
});
afterEach(() => fs.rmSync(project, { recursive: true }));

function bundle(format, options) {
  const outfile = path.join(project, 'out', format === 'esm' ? 'main.mjs' : 'main.cjs');
  const stdin = { contents: PROGRAM, resolveDir: project };
  buildSync({
    stdin,
    outfile,
    format,
    bundle: true,
    platform: 'node',
    logLevel: 'error',
    ...options,
  });
  return outfile;
}

const run = (file) => runNodeSync([file], { cwd: os.tmpdir() });

describe.each(['cjs', 'esm'])('a bundle in %s format', (format) => {
  test('works beside node_modules, and its errors blame its own lines', () => {
    const file = bundle(format);
    expect(run(file)).toEqual({ status: 0, stdout: `256 true ${file} function\n`, stderr: '' });
  });

  test('says what to ship when it is alone', () => {
    const file = bundle(format);
    fs.unlinkSync(link);
    expect(run(file).stderr).toMatch(/Error: safe-sycl has native code.*Ship node_modules/);
  });
});

test('a bundler that ignores the module condition is told to leave the package out', () => {
  const { stderr } = run(bundle('cjs', { conditions: [] }));
  expect(stderr).toMatch(/RuntimeError: safe-sycl has been copied into a bundle.*external/);
});
