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
  fs.symlinkSync(path.join(ROOT, 'node_modules/apache-arrow'), path.join(link, '../apache-arrow'));
});
afterEach(() => fs.rmSync(project, { recursive: true }));

function bundle(format, { contents = PROGRAM, ...options } = {}) {
  const outfile = path.join(project, 'out', format === 'esm' ? 'main.mjs' : 'main.cjs');
  const stdin = { contents, resolveDir: project };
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

describe("a result is of the program's own copy of apache-arrow", () => {
  async function scenario(arrow, ops) {
    const table = arrow.tableFromArrays({ a: Int8Array.of(1, 2, 3) });
    const results = [
      await ops.from(table).select((r) => ({ b: r.a.add(1) })),
      await ops.fromIPC(arrow.tableToIPC(table)).select((r) => ({ b: r.a.add(2) })),
      new arrow.Table({ b: await ops.cast(table.getChild('a'), 'i64') }),
    ];
    const written = results.map((result) => arrow.tableFromIPC(arrow.tableToIPC(result)));
    console.log(written.map((result) => [...result.getChild('b')]).join(' '));
  }
  const LOAD = {
    import: (name, from) => `import * as ${name} from '${from}';`,
    require: (name, from) => `const ${name} = require('${from}');`,
  };
  const program = (arrow, ops = arrow) =>
    `${LOAD[arrow]('arrow', 'apache-arrow')} ${LOAD[ops]('ops', 'safe-sycl/arrow')}
    (${scenario})(arrow, ops);`;
  const WRITTEN = { status: 0, stdout: '2,3,4 3,4,5 1,2,3\n', stderr: '' };

  test.each([
    ['import', 'esm', []],
    ['import', 'cjs', []],
    ['require', 'cjs', []],
    ['import', 'esm', ['apache-arrow']],
    ['import', 'cjs', ['apache-arrow']],
  ])('with %s, in %s format, and with %j external', (load, format, external) => {
    expect(run(bundle(format, { contents: program(load), external, minify: true }))).toEqual(
      WRITTEN,
    );
  });

  test.each([
    ['import', 'main.mjs'],
    ['require', 'main.cjs'],
  ])('with %s and no bundle', (load, name) => {
    fs.writeFileSync(path.join(project, name), program(load));
    expect(run(path.join(project, name))).toEqual(WRITTEN);
  });

  test('or it is refused, if the bundle hides that copy', () => {
    const { stderr } = run(bundle('cjs', { contents: program('import'), external: ['safe-sycl'] }));
    expect(stderr).toMatch(/TypeError: .*copy of apache-arrow.*Mark 'apache-arrow' as external/);
  });
});
