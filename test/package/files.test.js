'use strict';

// What a user gets with the package, as far as can be told without building it.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../node');

let shipped;
beforeAll(() => {
  const args = ['pack', '--dry-run', '--json', '--ignore-scripts'];
  const [{ files }] = JSON.parse(execFileSync('npm', args, { cwd: ROOT, encoding: 'utf8' }));
  shipped = files.map((file) => file.path);
});

/** The paths that a pattern finds in the shipped files with an ending, relative to the package. */
function targets(ending, pattern) {
  return shipped
    .filter((file) => ending.test(file))
    .flatMap((file) =>
      [...fs.readFileSync(path.join(ROOT, file), 'utf8').matchAll(pattern)].map(([, target]) =>
        path.join(path.dirname(file), target),
      ),
    );
}

const isShipped = (target) => shipped.some((file) => `${file}/`.startsWith(path.join(target, '/')));

test('every file that the manual links to is shipped', () => {
  const links = targets(/\.md$/, /\]\(([\w./-]+)[#)]/g);
  expect(links).toContain('examples/sales-stream.js');
  expect(links.filter((link) => !isShipped(link))).toEqual([]);
});

test('so is every file that an example requires', () => {
  const required = targets(/^examples\/.*\.js$/, /require\('(\.[\w./-]+)'\)/g);
  expect(required.filter((file) => !isShipped(`${file}.js`))).toEqual([]);
});

test('an install brings two other packages', () => {
  const { packages } = require('../../package-lock.json');
  const installed = Object.keys(packages).filter((place) => place && !packages[place].dev);
  expect(installed).toEqual(['node_modules/acorn', 'node_modules/node-gyp-build']);
});
