'use strict';

// An eager function keeps its programs. No call may get one that was built for other arguments.

const { add, BoolArray, cast, column, decimal, div, gt, Queue, sum } = require('safe-sycl');
const { blamedLine } = require('../formulas/support');
const { failureOf } = require('../failure');
const { inChild } = require('../node');

const outcomeOf = (call) =>
  call().then(
    (result) => (typeof result === 'object' ? `${result.constructor.name} ${[...result]}` : result),
    ({ name }) => name,
  );

test('calls that differ in one thing each get their own result, in any order', async () => {
  const [a, floats] = [Int8Array.of(7, 100), Float64Array.of(-0)];
  const prices = column(['1.25'], decimal(5, 2));
  const cases = [
    [() => add(a, 1), 'Int8Array 8,101'],
    [() => add(a, 2), 'Int8Array 9,102'],
    [() => add(a, '2'), 'TypeError'],
    [() => add(a, a), 'OverflowError'],
    [() => add(Int16Array.from(a), 1), 'Int16Array 8,101'],
    [() => add(a, 1, { bounds: [0, 101] }), 'Int8Array 8,101'],
    [() => add(a, 1, { bounds: [0, 100] }), 'DomainError'],
    [() => add(a, 1, { validity: Uint8Array.of(2) }), 'Int8Array 0,101'],
    [() => add(a, 1, { validity: BoolArray.of(1, 0) }), 'Int8Array 8,0'],
    [() => add(prices, 1), 'DecimalArray 2.25'],
    [() => add(prices, 1, { out: column([0], decimal(2, 2)) }), 'OverflowError'],
    [() => add(column(['1.25'], decimal(5, 3)), 1), 'DecimalArray 2.250'],
    [async () => Object.is((await add(floats, -0))[0], -0), true],
    [async () => Object.is((await add(floats, 0))[0], -0), false],
    [() => div(1, a), 'Int8Array 0,0'],
    [() => div(a, 1), 'Int8Array 7,100'],
    [() => div(a, 3, { scale: 1, rounding: 'floor' }), 'DecimalArray 2.3,33.3'],
    [() => div(a, 3, { scale: 1, rounding: 'ceiling' }), 'DecimalArray 2.4,33.4'],
    [() => div(a, 3, { scale: 2, rounding: 'floor' }), 'DecimalArray 2.33,33.33'],
    [() => cast(a, 'u8'), 'Uint8Array 7,100'],
    [() => cast(a, decimal(4, 1)), 'DecimalArray 7.0,100.0'],
    [() => gt(a, 7), 'BoolArray 0,1'],
    [() => sum(Int8Array.of(100, 100)), 200n],
    [() => sum(Int8Array.of(100, 100), { type: 'i8' }), 'OverflowError'],
  ];
  for (const [call, wanted] of [...cases, ...cases.toReversed(), ...cases]) {
    expect([String(call), await outcomeOf(call)]).toEqual([String(call), wanted]);
  }
});

test('bounds that are changed between calls are read again', async () => {
  const options = { bounds: [0, 9] };
  expect([...(await add(Int8Array.of(5), 1, options))]).toEqual([6]);
  options.bounds[1] = 5;
  await expect(add(Int8Array.of(5), 1, options)).rejects.toThrow('with bounds 0 to 5');
});

test('an error names its own call, and not the one that built the program', async () => {
  await add(Int8Array.of(1), 99);
  const error = await failureOf(() => add(Int8Array.of(1, 99), 99));
  expect([error.index, blamedLine(error)]).toEqual([1, expect.stringContaining('failureOf')]);
});

test("a bad argument's stack reaches the caller, under Node's own limit on stacks", () => {
  const { value: stack } = inChild(async function caller({ add }) {
    return (await add(Int32Array.of(1), 1.5).catch((error) => error)).stack;
  });
  expect(stack).toContain('at caller');
});

test('a total that is judged afterwards still rejects cleanly if its job cannot be made', async () => {
  const queue = new Queue('host:0');
  queue.dispose();
  await expect(sum(Float64Array.of(1), { queue })).rejects.toMatchObject({ code: 'ERR_DISPOSED' });
});
