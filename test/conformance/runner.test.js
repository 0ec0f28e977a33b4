'use strict';

const { spawnSync } = require('node:child_process');
const { TABLE } = require('../../dist/core/operations');
const { modelOf } = require('./model');

function run(args, env) {
  return spawnSync(process.execPath, [require.resolve('./run'), ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
}

test.each(Object.keys(TABLE))('%s has a model for each of its types', (name) => {
  for (const type of TABLE[name].types) expect(modelOf(name, type)).toBeInstanceOf(Function);
});

test('the cases pass when host arrays are copied, as they are for a GPU', () => {
  const filter = '^(sub|sum|min|cumsum|checkBounds) (i16|i128|f32):|^cast i16: changes width';
  const { status, stdout } = run(['cpu', '--filter', filter], { SAFE_SYCL_COPY_HOST_ARRAYS: '1' });
  expect(stdout).toMatch(/^Device: .+\n[1-9]\d+ passed, 0 failed\n$/);
  expect(status).toBe(0);
}, 300_000);

test('shards divide the cases between them', () => {
  const counts = ['1/2', '2/2'].map((shard) => {
    const { stdout } = run(['cpu', '--filter', '^bitNot u(8|16|32):', '--shard', shard]);
    return stdout.trim().split('\n').at(-1);
  });
  expect(counts).toEqual(['2 passed, 0 failed', '1 passed, 0 failed']);
});

test.each([
  [['no-such-device'], /No device matches 'no-such-device'/],
  [['cpu', '--filter', 'no such case'], /No case matches/],
  [['cpu', '--shard', '3/2'], /A shard is 1\/n to n\/n/],
])('the runner fails for %j', (args, message) => {
  const { status, stderr } = run(args);
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
});
