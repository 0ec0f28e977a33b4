'use strict';

// What the errors of users' kernels say, and which of several is reported.

const assert = require('node:assert/strict');
const { casesOf, placeOf } = require('../kernel-support');

const at = (mark) => placeOf('launches', mark);

/** Makes the work-items with these row-major ids overflow, as long as they are above zero. */
function cellsFailingAt(count, ids) {
  const cells = new Uint32Array(count);
  for (const id of ids) cells[id] = 2 ** 32 - 1;
  return cells;
}

async function runChain(queue, kernel, Type, rows, k) {
  const [x, divisor] = [0, 1].map((column) => Type.from(rows, (row) => row[column]));
  const y = new Type(rows.length);
  await queue.launch(kernel, { x, divisor, y, k }, { range: rows.length });
  return [...y];
}

const mathCase = ([type, Type, tolerance]) => [
  `${type} math functions give values and errors`,
  async (queue, kernels) => {
    const run = async (...values) => {
      const args = { x: Type.from(values), y: new Type(4 * values.length) };
      await queue.launch(kernels[`math_${type}`], args, { range: values.length });
      return args.y;
    };
    const values = [0.5, 2, 9];
    const found = await run(...values);
    values
      .flatMap((x) => [Math.sqrt(x), Math.log(x), Math.sin(x), x ** x])
      .forEach((wanted, i) => assert.ok(Math.abs(found[i] / wanted - 1) < tolerance, `${i}`));
    await assert.rejects(run(1, -1), { kind: 'domain', index: 1, ...at('sqrt') });
    await assert.rejects(run(1, 0), { kind: 'underflow', index: 1, ...at('log') });
    await assert.rejects(run(1, 200), { kind: 'overflow', index: 1, ...at('pow') });
  },
];

/** Enough work-items that each thread of a large NVIDIA card runs several. */
const MANY = 2 ** 25 + 77;

module.exports = casesOf('launches', {
  async 'has_failed ends a loop whose counter wrapped, and no lower one'(queue, { count_to }) {
    const limits = new Uint32Array(1000).fill(200).fill(300, 700, 702);
    const rounds = new Uint32Array(limits.length);
    await assert.rejects(queue.launch(count_to, { limits, rounds }, { range: limits.length }), {
      kind: 'overflow',
      index: 700,
      ...at('count_to'),
    });
    assert.deepEqual(rounds.subarray(0, 700), limits.subarray(0, 700));
    assert.equal(rounds[700], 256);
    await queue.launch(count_to, { limits: limits.fill(255), rounds }, { range: limits.length });
    assert.deepEqual(rounds, limits);
  },

  async 'in a long range, each work-item runs once and is blamed by its own id'(queue, kernels) {
    const cells = new Uint32Array(MANY);
    const args = { cells, extents: Uint32Array.of(MANY) };
    cells[MANY - 2] = cells[MANY - 5_000_000] = 2 ** 32 - 1;
    const blamed = { index: MANY - 5_000_000, workItem: MANY - 5_000_000 };
    await assert.rejects(queue.launch(kernels.range1, args, { range: MANY }), blamed);
    assert.equal(cells.filter((cell, i) => cell !== i).length, 2);

    const bytes = new Uint8Array(MANY).fill(200, blamed.index);
    await assert.rejects(queue.launch(kernels.calls_apart, { cells: bytes }, { range: MANY }), {
      ...blamed,
      ...at('doubled'),
    });
    const scaled = { x: new Float32Array(MANY).fill(3e38, blamed.index), factor: 2 };
    await assert.rejects(
      queue.launch(kernels.scale_f32, { ...scaled, y: scaled.x }, { range: MANY }),
      blamed,
    );
  },

  async 'onTiming hears once of each launch that ran, failed or not'(queue, { task, range1 }) {
    const times = [];
    const onTiming = ({ deviceMs }) => times.push(deviceMs);
    await queue.prepare(task);
    await queue.launch(task, { cells: new Uint8Array(2), step: 1 }, { onTiming });
    await assert.rejects(
      queue.launch(task, { cells: Uint8Array.of(255, 0), step: 1 }, { onTiming }),
      at('task'),
    );
    const none = new Uint32Array(0);
    await queue.launch(range1, { cells: none, extents: none }, { range: 0, onTiming });
    assert.deepEqual(times.map(Math.sign), [1, 1, 0]);
  },

  async "an error names the author's file and line"(queue, { task }) {
    const { file, line } = at('task');
    await assert.rejects(queue.launch(task, { cells: Uint8Array.of(200, 0), step: 56 }), {
      name: 'OverflowError',
      code: 'ERR_OVERFLOW',
      message: `Device error on thread 0 at ${file}:${line}: Overflow detected in u8 addition`,
      expression: 'Overflow detected in u8 addition',
      index: 0,
      workItem: 0,
      file,
      line,
    });
  },

  async 'index is row-major, and workItem is the fastest-varying id'(queue, kernels) {
    for (const [range, localRange] of [
      [[3003], [7]],
      [
        [39, 77],
        [3, 7],
      ],
      [
        [6, 10, 77],
        [3, 2, 7],
      ],
    ]) {
      const count = range.reduce((a, b) => a * b);
      // The next row fails further left, where a work-group that runs earlier would meet it.
      const cells = () => cellsFailingAt(count, [2999, 1695, 1690]);
      const error = { kind: 'overflow', index: 1690, workItem: 1690 % range.at(-1) };
      const plain = { cells: cells(), extents: Uint32Array.from(range) };
      await assert.rejects(queue.launch(kernels[`range${range.length}`], plain, { range }), {
        ...error,
        ...at('over_range'),
      });
      const grouped = { cells: cells(), places: new Uint32Array(2 * count) };
      const launch = queue.launch(kernels[`groups${range.length}`], grouped, { range, localRange });
      await assert.rejects(launch, { ...error, ...at('over_groups') });
    }
  },

  async 'the lowest work-item is reported, with its first failure'(queue, { two_steps }) {
    const range = 300_007;
    const column = (zeroFrom) => new Uint16Array(range).fill(1).fill(0, zeroFrom);
    const run = (a, b) => {
      const args = { a: column(a), b: column(b), first: column(0), second: column(0) };
      return queue.launch(two_steps, args, { range });
    };
    for (let round = 0; round < 3; round++) {
      await assert.rejects(run(1235, 1234), { kind: 'domain', index: 1234, ...at('second') });
      await assert.rejects(run(1234, 1234), { kind: 'underflow', index: 1234, ...at('first') });
      await assert.rejects(run(range - 1, range), { kind: 'underflow', index: range - 1 });
      await run(range, range);
    }
  },

  async 'fail_if raises each of the five kinds'(queue, { raise_kind }) {
    const { file, line } = at('fail_if');
    const errors = [
      ['OverflowError', 'overflow', 'too high'],
      ['UnderflowError', 'underflow', 'too low'],
      ['DomainError', 'domain', 'meaningless'],
      ['InvalidArgumentError', 'invalid_argument', 'not allowed'],
      ['RuntimeError', 'unknown', 'something else'],
    ];
    for (const [n, [name, kind, expression]] of errors.entries()) {
      const launch = queue.launch(raise_kind, { kinds: Uint8Array.of(0, n + 1, 1) }, { range: 3 });
      await assert.rejects(launch, { name, kind, expression, index: 1, file, line: line + n });
    }
  },

  async 'a bad index reads and writes nothing outside its array'(queue, { permute }) {
    for (const [mark, from, to, written] of [
      ['read', 2, 1n, 0],
      ['read', -1, 1n, 0],
      ['read', 2 ** 31 - 1, 1n, 0],
      ['write', 1, 2n, 9],
      ['write', 1, 2n ** 62n, 9],
      ['write', 1, 2n ** 64n - 1n, 9],
    ]) {
      const around = new Uint32Array(4).fill(9);
      const args = {
        source: Uint32Array.of(4, 5, 6, 7).subarray(1, 3),
        from: Int32Array.of(0, from),
        target: around.subarray(1, 3),
        to: BigUint64Array.of(0n, to),
      };
      await assert.rejects(queue.launch(permute, args, { range: 2 }), {
        name: 'InvalidArgumentError',
        expression: 'Array index out of range',
        index: 1,
        ...at(mark),
      });
      assert.deepEqual([...around], [9, 5, written, 9]);
    }
  },

  async 'a range longer than an array fails at the end of the array'(queue, { scale_raw }) {
    for (const length of [0, 1000]) {
      const args = { x: new Uint8Array(5000), y: new Uint8Array(length), factor: 1 };
      await assert.rejects(queue.launch(scale_raw, args, { range: 5000 }), {
        kind: 'invalid_argument',
        index: length,
      });
    }
  },

  async "gather_failures gives integers' values and first failure"(queue, { chain_i32 }) {
    const run = (...rows) => runChain(queue, chain_i32, Int32Array, rows, 10);
    assert.deepEqual(await run([7, 3], [-2_000_000, 1]), [787, -1_999_999_990]);
    for (const [row, kind, mark] of [
      [[3_000_000, 0], 'overflow', 'chain_mul'],
      [[-3_000_000, 1], 'underflow', 'chain_mul'],
      [[1, 65_536], 'overflow', 'chain_square'],
      [[1, 0], 'domain', 'chain_div'],
    ]) {
      await assert.rejects(run([1, 1], row, [1, 0]), { kind, index: 1, ...at(mark) });
    }
  },

  async "gather_failures gives floats' values and first failure"(queue, { chain_f32 }) {
    const run = (...rows) => runChain(queue, chain_f32, Float32Array, rows, 10);
    assert.deepEqual(await run([0.5, 4], [-3, 0.5]), [41.25, -11_990]);
    for (const [row, kind, mark] of [
      [[1e36, 0], 'overflow', 'chain_mul'],
      [[-1e36, 1], 'underflow', 'chain_mul'],
      [[NaN, 1], 'domain', 'chain_mul'],
      [[1, 0], 'domain', 'chain_div'],
      // Dividing by an infinity leaves a finite result.
      [[1, 1e30], 'overflow', 'chain_square'],
    ]) {
      await assert.rejects(run([1, 1], row, [1, 0]), { kind, index: 1, ...at(mark) });
    }
  },

  ...Object.fromEntries(
    [
      ['f32', Float32Array, 1e-5],
      ['f64', Float64Array, 1e-13],
    ].map(mathCase),
  ),
});
