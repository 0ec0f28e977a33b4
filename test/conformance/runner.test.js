'use strict';

const { TABLE } = require('../../dist/core/operations');
const { runNodeSync } = require('../node');
const { modelOf } = require('./model');

const run = (args) => runNodeSync([require.resolve('./run'), ...args]);

test.each(Object.keys(TABLE))('%s has a model for each of its types', (name) => {
  for (const type of TABLE[name].types) expect(modelOf(name, type)).toBeInstanceOf(Function);
});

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
