'use strict';

// Compiles declarations.mts in a project that has the package installed. There is no skipLibCheck,
// so the package's own declarations are checked too.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, runNodeSync } = require('../node');

let project;
beforeAll(() => {
  project = fs.mkdtempSync(path.join(os.tmpdir(), 'safe-sycl-'));
  const modules = path.join(project, 'node_modules');
  fs.mkdirSync(modules);
  fs.symlinkSync(ROOT, path.join(modules, 'safe-sycl'));
  for (const name of ['apache-arrow', '@types']) {
    fs.symlinkSync(path.join(ROOT, 'node_modules', name), path.join(modules, name));
  }
});
afterAll(() => fs.rmSync(project, { recursive: true }));

function compile(name, text, flags) {
  fs.writeFileSync(path.join(project, name), text);
  const common = '--noEmit --strict --skipDefaultLibCheck --target es2022 --types node';
  const args = [require.resolve('typescript/bin/tsc'), ...`${common} ${flags}`.split(' '), name];
  const { stdout, status } = runNodeSync(args, { cwd: project });
  return { stdout, status };
}

test('declarations compile, infer result types and reject mixed operands', () => {
  const text = fs.readFileSync(path.join(__dirname, 'declarations.mts'));
  expect(compile('main.mts', text, '--module node16')).toEqual({ stdout: '', status: 0 });
});

test('the subpath is found by node10 resolution, which ignores `exports`', () => {
  const text = `import { decimal } from 'safe-sycl';
    import { column } from 'safe-sycl/arrow';
    export const { length } = column(['1'], decimal(5, 2));`;
  // TypeScript 5 resolves in this way whenever `module` is commonjs.
  const flags = '--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0';
  expect(compile('main.ts', text, `${flags} --skipLibCheck`)).toEqual({ stdout: '', status: 0 });
});
