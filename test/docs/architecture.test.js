'use strict';

// The architecture page follows one formula, and prints its program.

const fs = require('node:fs');
const path = require('node:path');
const { column } = require('../../dist/api/column');
const { from } = require('../../dist/api/tables/formulas');
const { decimal } = require('../../dist/core/decimal-type');
const { Job } = require('../../dist/runtime/job');

test('the program on the architecture page is the one that its formula makes', async () => {
  const page = fs.readFileSync(path.join(__dirname, '../../docs/architecture.md'), 'utf8');
  const [, formula, printed] = /```ts\n(.*?)```.*?```text\n(.*?)\n```/s.exec(page);
  const execute = jest.spyOn(Job.prototype, 'execute');
  const run = new Function('from', 'column', 'decimal', `return (async () => {${formula}})()`);
  await run(from, column, decimal);
  expect(execute.mock.calls.map(([{ program }]) => String(program))).toEqual([printed]);
});
