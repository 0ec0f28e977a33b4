'use strict';

// Arrow's visitors know only the classes of their own copy, so a result must be wholly of one.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { runNodeSync } = require('../node');

let folder;
beforeAll(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'second-arrow-'));
  const installed = path.dirname(require.resolve('apache-arrow'));
  const filter = (file) => !/\.(map|ts)$|\/(src|node_modules)$/.test(file);
  fs.cpSync(installed, path.join(folder, 'apache-arrow'), { recursive: true, filter });
  fs.symlinkSync(path.dirname(installed), path.join(folder, 'node_modules'));
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function scenario(arrow, ops) {
  const a = arrow.vectorFromArray([127, null, 3], new arrow.Int8()).memoize();
  const wide = await ops.cast(a, 'i64');
  const square = await ops.widening.mul(wide, wide);
  const vectors = {
    wide,
    less: await ops.lt(a, 5),
    ...(await ops.overflowing.add(a, 1)),
    square,
    twice: await ops.add(square, square),
  };
  const table = new arrow.Table(vectors);
  const groups = await ops
    .from(table)
    .groupBy('less')
    .aggregate((r) => ({ total: r.wide.sum() }));
  const isOf = (value, Class) => Object.prototype.isPrototypeOf.call(Class.prototype, value);
  const all = [...Object.values(vectors), groups.getChild('less'), groups.getChild('total')];
  const again = arrow.tableFromIPC(arrow.tableToIPC(table));
  return {
    own:
      isOf(groups, arrow.Table) &&
      all.every(
        (v) => isOf(v, arrow.Vector) && isOf(v.data[0], arrow.Data) && isOf(v.type, arrow.DataType),
      ),
    cells: all.map((v) => [...v].map(String).join()),
    rows: again.numRows + arrow.tableFromIPC(arrow.tableToIPC(groups)).numRows,
  };
}

test.each(['Arrow.node.js', 'Arrow.node.mjs'])('results are of a second copy of %s', (entry) => {
  const url = pathToFileURL(path.join(folder, 'apache-arrow', entry));
  const script = `
    require('apache-arrow');
    import(${JSON.stringify(url)})
      .then((arrow) => (${scenario})(arrow.default ?? arrow, require('safe-sycl/arrow')))
      .then((result) => console.log(JSON.stringify(result)));`;
  const { stdout, stderr } = runNodeSync(['-e', script]);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    own: true,
    cells: [
      '127,null,3',
      'false,null,true',
      '-128,null,4',
      'true,null,false',
      '16129,null,9',
      '32258,null,18',
      'false,true,null',
      '127,3,null',
    ],
    rows: 6,
  });
});
