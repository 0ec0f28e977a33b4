'use strict';

// Built packs: moving, loading, damage and declarations.

const fs = require('node:fs');
const path = require('node:path');
const { Queue } = require('safe-sycl');
const { buildPacks, folderOf, NAMES } = require('../../scripts/build-packs');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');
const { FULL } = require('../tier');
const { BUILD_TIMEOUT, ROOT, emptyFolder, node, onCpu, withNoRuntime } = require('./support');

const project = emptyFolder('consumer');
const manifestOf = (folder) => JSON.parse(fs.readFileSync(path.join(folder, 'manifest.json')));
const write = (file, text) => fs.writeFileSync(path.join(project, file), text);

function copyOf(pack, name) {
  fs.cpSync(folderOf(pack), path.join(project, name), { recursive: true });
  return path.join(project, name);
}

beforeAll(async () => {
  await buildPacks();
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(ROOT, path.join(project, 'node_modules/safe-sycl'));
  write('package.json', '{ "type": "module" }');
}, BUILD_TIMEOUT);
// The link leads back to a folder above it, which would trap a tool that follows links.
afterAll(() => fs.rmSync(project, { recursive: true }));

test('every kernel has PTX, but for the one that is only host code', () => {
  const folders = [...new Set(NAMES.map(folderOf))];
  const kernels = folders.flatMap((folder) => manifestOf(folder).kernels);
  expect(kernels.filter(({ ptx }) => !ptx).map(({ name }) => name)).toEqual(['faultLater']);
});

test.each([
  ['main.mjs', "import { Queue } from 'safe-sycl'; import { accrue } from './moved/index.js';"],
  ['main.cjs', "const { Queue } = require('safe-sycl'); const { accrue } = require('./moved');"],
])('a moved pack loads from %s', (file, imports) => {
  copyOf('interest', 'moved');
  write(
    file,
    `${imports}
    const args = { balance: BigUint64Array.of(80000n), interest: new BigUint64Array(1), rate: 5 };
    new Queue().launch(accrue, args, { range: 1 }).then(() => console.log(args.interest[0]));`,
  );
  expect(node([file], { cwd: project })).toMatchObject({ stdout: '40n\n', stderr: '', status: 0 });
});

test("the manual's first program prints what the manual says, with no runtime", () => {
  const manual = fs.readFileSync(path.join(ROOT, 'docs/kernels.md'), 'utf8');
  const [, program, stdout] = /```js\n([^]*?)```\s+```text\n([^]*?)```/.exec(manual);
  copyOf('interest', 'kernels/interest');
  write('manual.mjs', program);
  const options = { cwd: project, env: withNoRuntime() };
  expect(node(['manual.mjs'], options)).toMatchObject({ stdout, stderr: '', status: 0 });
});

test('two copies of a pack in one process both report errors', () => {
  const scenario = async ({ Queue }, folders) => {
    const queues = [new Queue(), new Queue()];
    const indexes = [];
    for (const [q, f] of ['00', '11', '01', '10']) {
      const balance = BigUint64Array.of(1n, 2n ** 63n);
      const args = { balance, interest: balance.slice(), rate: 2 };
      const launch = queues[q].launch(require(folders[f]).accrue, args, { range: 2 });
      indexes.push(await launch.catch((error) => `${error.kind} ${error.index}`));
    }
    return indexes;
  };
  const data = [copyOf('interest', 'one'), copyOf('interest', 'two')];
  expect(inChild(scenario, { data, env: onCpu() }).value).toEqual(Array(4).fill('overflow 1'));
});

const editManifest = (from, to) => (folder) => {
  const file = path.join(folder, 'manifest.json');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
};
const libraryOf = (folder) => path.join(folder, manifestOf(folder).library.path);
const hostLibraryOf = (folder) =>
  path.join(folder, manifestOf(folder).kernels[0].host.libraries['linux-x64'].path);

test.each([
  ['a newer format', editManifest('"format":1', '"format":2'), /format version 2, .* version 1/],
  ['a changed parameter', editManifest('"u64"', '"u8"'), /manifest.json does not match/],
  ['a cut manifest', editManifest(/"kernels".*/, ''), /damaged: manifest.json cannot be read/],
  ['a manifest of null', editManifest(/.*/, 'null'), /damaged: manifest.json/],
  ['no manifest', (at) => fs.rmSync(`${at}/manifest.json`), /manifest.json cannot be read/],
  ['no library', (at) => fs.rmSync(libraryOf(at)), /kernels-\w+.so cannot be read/],
  ['a cut library', (at) => fs.truncateSync(libraryOf(at), 5000), /kernels-\w+.so does not match/],
  ['no host code', (at) => fs.rmSync(hostLibraryOf(at)), /host.accrue-.*so cannot be read/],
  ['cut host code', (at) => fs.truncateSync(hostLibraryOf(at), 500), /accrue-.*so does not match/],
])('a pack with %s is refused by name', async (name, damage, message) => {
  const folder = copyOf('interest', name);
  damage(folder);
  const queue = new Queue(name.endsWith('library') ? syclCpu() : 'cpu');
  const args = { balance: new BigUint64Array(1), interest: new BigUint64Array(1), rate: 1 };
  const error = await queue.launch(require(folder).accrue, args, { range: 1 }).catch((e) => e);
  queue.dispose();
  expect(error).toMatchObject({ name: 'RuntimeError', code: 'ERR_PACK' });
  expect(error.message).toContain(folder);
  expect(error.message).toMatch(message);
});

test('the declarations accept right launches and reject wrong ones', () => {
  copyOf('launches', 'launches');
  copyOf('groups', 'groups');
  const right = [
    'queue.launch(task, { cells: bytes, step: 1 })',
    "queue.launch(task, { cells: queue.alloc('u8', 2), step: 1n }, { cacheConfig: 'large_slm' })",
    'queue.launch(nothing, {})',
    'queue.launch(nothing, {}, { onTiming: ({ deviceMs }) => deviceMs.toFixed() })',
    'queue.prepare(range2)',
    'queue.launch(mark, { cells: floats, odd: true, value: 1, offset: 1 }, { range: 1 })',
    'queue.launch(range2, { cells: words, extents: words }, { range: [1, 2] })',
    'queue.submit(reverse, { values: words, copy: 4 }, { range: 4, localRange: 4 })',
  ];
  const wrong = [
    'queue.launch(task, { cells: bytes, stride: 1 })',
    'queue.launch(task, { cells: bytes, step: 1, more: 1 })',
    'queue.launch(task, { cells: bytes })',
    'queue.launch(task, { cells: words, step: 1 })',
    "queue.launch(task, { cells: queue.alloc('i8', 2), step: 1 })",
    "queue.launch(task, { cells: bytes, step: '1' })",
    'queue.launch(task, { cells: bytes, step: 1 }, { range: 1 })',
    "queue.launch(task, { cells: bytes, step: 1 }, { cacheConfig: 'large' })",
    'queue.launch(nothing, { step: 1 })',
    'queue.launch(mark, { cells: floats, odd: 1, value: 1, offset: 1 }, { range: 1 })',
    'queue.launch(range2, { cells: words, extents: words })',
    'queue.launch(range2, { cells: words, extents: words }, { range: 2 })',
    'queue.submit(reverse, { values: words, copy: words }, { range: 4, localRange: 4 })',
    'queue.submit(reverse, { values: words, copy: 4 }, { range: 4 })',
  ];
  const lines = [
    "import { Queue } from 'safe-sycl';",
    "import { mark, nothing, range2, task } from './launches/index.js';",
    "import { reverse } from './groups/index.js';",
    'declare const queue: Queue, bytes: Uint8Array, words: Uint32Array, floats: Float32Array;',
    ...right,
    ...wrong,
  ];
  write('main.ts', lines.join('\n'));
  const compilerOptions = {
    ...{ strict: true, noEmit: true, module: 'nodenext', types: ['node'], lib: ['esnext'] },
    skipLibCheck: !FULL,
  };
  write('tsconfig.json', JSON.stringify({ compilerOptions, files: ['main.ts'] }));

  const { stdout } = node([require.resolve('typescript/bin/tsc')], { cwd: project });
  const rejected = stdout.match(/^\S.*/gm).map((error) => {
    const line = /^main\.ts\((\d+)/.exec(error)?.[1];
    return line ? lines[line - 1] : error;
  });
  expect([...new Set(rejected)]).toEqual(wrong);
});
