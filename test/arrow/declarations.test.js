'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');

test('declarations infer result types and reject mixed operands', () => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module node16 --target es2022';
  const file = path.join(__dirname, 'declarations.mts');
  const args = [
    require.resolve('typescript/bin/tsc'),
    ...flags.split(' '),
    '--types',
    'node',
    file,
  ];
  const { stdout, status } = spawnSync(process.execPath, args, {
    cwd: path.resolve(__dirname, '../..'),
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
