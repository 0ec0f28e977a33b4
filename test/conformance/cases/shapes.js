'use strict';

// Where operands and results lie: lengths, scalars, views, `out`, overlap, and device memory.

const assert = require('node:assert/strict');
const safe = require('safe-sycl');
const { ARRAYS, bitmap, bytesOf, pack, repeat, shifted, toJavaScript } = require('../arrays');
const { forTypes } = require('../define');
const { expectFailure, expectSame, expectValues, shownOperands } = require('../expect');
const { LARGE, LENGTHS, edges, range } = require('../inputs');
const { cast, modelOf } = require('../model');
const { ALL, INTEGERS, SNAN, TYPES, failed } = require('../model/types');

const { sub } = safe;
/** A prime, so that no vector or group lines up with the pattern. */
const PERIOD = 211;

/** Arrays of any length whose difference fits. Subtraction shows operands that changed places. */
function differences(type, random) {
  const model = modelOf('sub', type);
  const rows = [];
  while (rows.length < PERIOD) {
    const [a, b] = [random.value(type), random.value(type)];
    if (!failed(model(a, b))) rows.push([a, b, model(a, b)]);
  }
  const columns = range(3, (i) => rows.map((row) => row[i]));
  return (length) => columns.map((column) => repeat(type, column, length));
}

/** With no option a device takes its lean kernel, and with a validity bitmap the general one. */
const bothKernels = (queue, length) => [{ queue }, { queue, validity: bitmap(length, () => true) }];

async function anyLength({ queue, type, random }) {
  const make = differences(type, random);
  for (const length of [...LENGTHS, LARGE]) {
    const [a, b, wanted] = make(length);
    for (const options of bothKernels(queue, length)) {
      expectSame(await sub(a, b, options), wanted);
    }
  }
}

async function lowestIndex({ queue, type, random }) {
  const { min, max } = TYPES[type];
  const make = differences(type, random);
  const failure = modelOf('sub', type)(min, max);
  const operands = shownOperands([type, type], [min, max]);
  for (const length of [1, 17, 257, 4097, LARGE]) {
    const [a, b] = make(length);
    const kernels = bothKernels(queue, length);
    // Each round adds a failure below the others.
    for (const index of new Set([1, 0.7, 0.3, 0].map((part) => Math.floor(part * (length - 1))))) {
      a.fill(toJavaScript(type, min), index, index + 1);
      b.fill(toJavaScript(type, max), index, index + 1);
      for (const options of kernels) {
        await expectFailure(sub(a, b, options), failure, index, operands);
      }
    }
    a.fill(toJavaScript(type, min), length >> 2);
    b.fill(toJavaScript(type, max), length >> 2);
    await expectFailure(sub(a, b, { queue }), failure, 0, operands);
  }
}

// Each thread or work-group after the one with the answer meets a failure sooner than that one does.
async function lowestOfMany({ queue, type, random }) {
  const { min, max, bits } = TYPES[type];
  const length = 2 ** 26 / bits + 77;
  const [a, b] = range(2, () => new ARRAYS[type](length));
  for (const index of [length - 1, (length >> 1) + random.below(9999), 2 ** 18 - 1, 4095]) {
    a.fill(toJavaScript(type, min), index);
    b.fill(toJavaScript(type, max), index);
    await expectFailure(sub(a, b, { queue }), modelOf('sub', type)(min, max), index);
  }
}

async function scalars({ queue, type, random }) {
  const model = modelOf('sub', type);
  const values = random.shuffle(edges(type).filter((x) => x !== SNAN));
  const { min, max, zero } = TYPES[type];
  for (const scalar of [min, max, zero, ...values.slice(0, 5)]) {
    for (const order of [(x, s) => [x, s], (x, s) => [s, x]]) {
      const outcomes = values.map((x) => model(...order(x, scalar)));
      const call = (list, options) =>
        sub(...order(pack(type, list), toJavaScript(type, scalar)), options);
      const fits = (_, i) => !failed(outcomes[i]);
      for (const options of bothKernels(queue, values.length)) {
        expectValues(await call(values.filter(fits), options), type, outcomes.filter(fits));
        const index = outcomes.findIndex(failed);
        if (index < 0) continue;
        const operands = shownOperands([type, type], order(values[index], scalar));
        await expectFailure(call(values, options), outcomes[index], index, operands);
      }
    }
  }
}

async function views({ queue, type, random }) {
  const make = differences(type, random);
  for (const length of [0, 1, 17, 1001]) {
    const [a, b, wanted] = make(length);
    const validity = shifted(bothKernels(queue, length)[1].validity, 1);
    for (const offset of [1, 3, 8]) {
      for (const options of [{ queue }, { queue, validity }]) {
        const out = shifted(new ARRAYS[type](length), offset + 2);
        assert.equal(await sub(shifted(a, offset), shifted(b, 5), { ...options, out }), out);
        const whole = new Uint8Array(shifted(wanted, offset + 2).buffer);
        expectSame(new Uint8Array(out.buffer), whole, 'the buffer around out');
      }
    }
  }
}

async function oddAddresses({ queue, type, random }) {
  const [a, b, wanted] = differences(type, random)(67);
  const at = (offset, array) => {
    const view = new ARRAYS[type](new ArrayBuffer(offset + array.byteLength), offset);
    bytesOf(array).copy(bytesOf(view));
    return view;
  };
  for (const offset of [1, 4, 8]) {
    const out = at(offset, new ARRAYS[type](67));
    expectSame(await sub(at(offset, a), at(8, b), { queue, out }), wanted);
  }
}

async function overlap({ queue, type, random }) {
  const make = differences(type, random);
  for (const length of [33, 70001]) {
    for (const options of bothKernels(queue, length)) {
      for (const side of [0, 1]) {
        const arrays = make(length);
        await sub(arrays[0], arrays[1], { ...options, out: arrays[side] });
        expectSame(arrays[side], arrays[2], `in place of operand ${side}`);
      }
      for (const shift of [-16, -1, 1, 16]) {
        const [original, b, wanted] = make(length);
        const a = shifted(original, 16);
        const out = new ARRAYS[type](a.buffer, (16 + shift) * a.BYTES_PER_ELEMENT, length);
        expectSame(await sub(a, b, { ...options, out }), wanted, `out ${shift} from its operand`);
      }
    }
  }
}

async function failureInPlace({ queue, type, random }) {
  const { min, max } = TYPES[type];
  const [a, b] = differences(type, random)(300);
  a.fill(toJavaScript(type, min), 290, 291);
  b.fill(toJavaScript(type, max), 290, 291);
  const operands = shownOperands([type, type], [min, max]);
  for (const options of bothKernels(queue, 300)) {
    for (const out of [a.slice(), await queue.upload(a)]) {
      const call = sub(out, b, { ...options, out });
      await expectFailure(call, modelOf('sub', type)(min, max), 290, operands);
    }
  }
}

async function deviceArrays({ queue, type, random }) {
  const make = differences(type, random);
  for (const length of [0, 1, 17, 4097, LARGE]) {
    const [a, b, wanted] = make(length);
    const [x, y] = [await queue.upload(a), await queue.upload(b)];
    const validity = await queue.upload(bitmap(length, () => true));
    for (const args of [
      [x, y],
      [x, b],
      [a, y],
      [x, y, { validity }],
    ]) {
      const result = await sub(...args);
      assert.ok(result instanceof safe.DeviceArray);
      expectSame(await result.download(), wanted);
      result.dispose();
    }
    expectSame(await sub(x, y, { out: new ARRAYS[type](length) }), wanted);
    expectSame(await x.download(), a, 'the operand');
    assert.equal(await sub(x, y, { out: x }), x);
    expectSame(await x.download(), wanted);
    for (const array of [x, y, validity]) array.dispose();
  }
}

async function bitmaps({ queue, type }) {
  const bad = (i) => (i % PERIOD) % 3 === 1;
  const pattern = (ifBad, ifGood) => range(PERIOD, (i) => (bad(i) ? ifBad : ifGood));
  const { min, max } = TYPES[type];
  for (const length of [...LENGTHS, LARGE]) {
    const a = repeat(type, pattern(min, max), length);
    const [flags, valid] = [bitmap(length, bad), bitmap(length, (i) => !bad(i))];
    const host = await safe.overflowing.sub(a, 1, { queue });
    expectSame(host.values, repeat(type, pattern(max, max - 1n), length));
    expectSame(host.overflowed, flags, 'overflowed');
    expectSame((await safe.checked.sub(a, 1, { queue })).validity, valid, 'validity');

    const x = await queue.upload(a);
    const device = await safe.checked.sub(x, 1);
    expectSame(await device.validity.download(), valid, 'validity on the device');
    // The bitmap of one call is the validity of the next.
    await sub(x, 1, { validity: device.validity, out: x });
    expectSame(await x.download(), repeat(type, pattern(0n, max - 1n), length));
    for (const array of [x, device.values, device.validity]) array.dispose();
  }
}

async function changesOfWidth({ queue, type }) {
  const values = range(101, TYPES[type].float ? Number : BigInt);
  for (const to of ['u8', 'i32', 'i128']) {
    const converted = values.map((x) => cast(type, to, x));
    for (const length of [0, 1, 15, 17, 4097]) {
      const a = shifted(repeat(type, values, length), 1);
      const wanted = repeat(to, converted, length);
      expectSame(await safe.cast(a, to, { queue }), wanted);
      const memory = new ArrayBuffer(length * 16);
      const [operand, out] = [type, to].map((own) => new ARRAYS[own](memory, 0, length));
      bytesOf(a).copy(bytesOf(operand));
      expectSame(await safe.cast(operand, to, { queue, out }), wanted, `${to} over its operand`);
    }
  }
}

async function scalarsOfThree({ queue, type }) {
  const values = [12n, 10n, 7n];
  for (let arrays = 1; arrays < 8; arrays++) {
    const operands = values.map((x, i) => ((arrays >> i) & 1 ? repeat(type, [x], 19) : x));
    expectSame(await safe.mulDiv(...operands, { queue }), repeat(type, [17n], 19));
  }
}

module.exports = [
  ...forTypes(ALL, 'sub', 'takes any length', anyLength),
  ...forTypes(ALL, 'sub', 'reports the lowest failing index', lowestIndex),
  ...forTypes(ALL, 'sub', 'reports the lowest of millions of failures', lowestOfMany),
  ...forTypes(ALL, 'sub', 'takes a scalar on either side', scalars),
  ...forTypes(ALL, 'sub', 'reads and writes unaligned views, and nothing around them', views),
  ...forTypes(['u128', 'i128'], 'sub', 'takes arrays at any byte offset', oddAddresses),
  ...forTypes(ALL, 'sub', 'writes over its operands, wholly or in part', overlap),
  ...forTypes(ALL, 'sub', 'reports the original operands when it fails in place', failureInPlace),
  ...forTypes(ALL, 'sub', 'takes device arrays, alone or with host arrays', deviceArrays),
  ...forTypes(INTEGERS, 'sub', 'gives bitmaps of any length', bitmaps),
  ...forTypes(ALL, 'cast', 'changes width at any length, and over its operand', changesOfWidth),
  ...forTypes(INTEGERS, 'mulDiv', 'takes scalars in any place', scalarsOfThree),
];
