'use strict';

// Random programs, and the records that run them. Few random instructions are well typed, so a
// program grows one at a time and keeps those that the addon accepts.

const { ELEMENT_TYPES } = require('../../../dist/core/element-types');
const { POLICIES, ROUNDINGS, RULES } = require('../../../dist/core/operations');
const format = require('../../../dist/program/format');

const { Access, NONE, Op } = format;
const [U8, I64, I128] = ['u8', 'i64', 'i128'].map((type) => ELEMENT_TYPES.indexOf(type));
const OPS = Object.values(Op);
const RULE_NAMES = [...RULES.keys()];
const COMMON_RULES = 'add sub mul div mod mul_div lt eq least convert_to_i128'
  .split(' ')
  .map((name) => RULE_NAMES.indexOf(name));

/** Enough for an element of any input. */
const ELEMENT_BYTES = 32;

function programs({ below, pick, oneIn }) {
  const maybe = (odds, make) => (oneIn(odds) ? make() : NONE);
  const word = () => pick([0, 0, 1, 100, 2 ** 31, 2 ** 32 - 1, below(2 ** 32)]);

  /** The program with one more instruction, which may well be ill typed. */
  function extended(program, op) {
    const { code } = program;
    let { inputs, outputs } = program;
    const values = [...code.keys()].filter((i) => code[i].op < Op.filter);
    const value = () => pick(oneIn(2) ? values.slice(-3) : values) ?? NONE;
    const a = op < Op.lookup ? NONE : value();
    const alike = () => pick(values.filter((i) => code[i].type === code[a]?.type)) ?? NONE;
    const operand = () => (oneIn(3) ? value() : alike());
    const b = op < Op.apply ? NONE : maybe(2, operand);
    const own = code[op === Op.choose ? b : a]?.type ?? below(ELEMENT_TYPES.length);
    const step = {
      ...format.newInstruction(),
      ...{ op, a, b, c: b === NONE ? NONE : maybe(op === Op.choose ? 1 : 4, operand) },
      type: pick([own, own, own, U8, I64, I128, below(ELEMENT_TYPES.length)]),
      rule: oneIn(2) ? pick(COMMON_RULES) : below(RULE_NAMES.length),
      policy: op === Op.apply && oneIn(3) ? below(POLICIES.length) : 0,
      rounding: maybe(2, () => below(ROUNDINGS.length)),
      shift: pick([0, 0, 2, -2, 19, 38, -38, 76, -76]),
      digits: oneIn(4) ? NONE : pick([0, 1, 9, 18, 19, 38, 38]),
      ...{ word0: word(), word1: word(), word2: word(), word3: word() },
    };
    if (op === Op.apply && oneIn(8)) [step.low, step.high] = [alike(), alike()];
    if (op <= Op.load_wide || op === Op.lookup || op === Op.is_in) {
      step.column = inputs++;
      step.validity = maybe(3, () => inputs++);
    } else if (op === Op.key) {
      step.column = maybe(3, () => inputs++);
    } else if (op === Op.store || op === Op.store_bits) {
      step.column = outputs++;
      step.validity = maybe(3, () => outputs++);
    } else if (POLICIES[step.policy] === 'overflowing') {
      step.column = outputs++;
    }
    return { code: [...code, step], inputs, outputs };
  }

  /** `accepts(program)` says whether the addon takes it. */
  function grow(accepts) {
    let program = { code: [], inputs: 0, outputs: 0 };
    const add = (count, ops) => {
      for (let left = count; left > 0; left--) {
        const op = pick(ops);
        for (let tries = 0; tries < 12; tries++) {
          const longer = extended(program, op);
          if (!accepts(longer)) continue;
          program = longer;
          break;
        }
      }
    };
    const from = (first, last) => OPS.slice(first, last + 1);
    add(1 + below(5), [Op.load, Op.load, ...from(Op.load, Op.row_index)]);
    add(below(8), [...Array(5).fill(Op.apply), ...from(Op.constant, Op.check)]);
    const totals = [Op.key, Op.key, ...from(Op.key, Op.count)];
    add(1 + below(4), oneIn(2) ? totals : [Op.store, Op.store, Op.store_bits]);
    return program;
  }

  /** Zeros, small numbers of either sign, or any bits at all. */
  function contents(bytes) {
    const words = new Int32Array(Math.ceil(bytes / 4));
    const stride = pick([1, 2, 4, 8]);
    const draw = pick([() => 0, () => below(5), () => below(200) - 100, word]);
    const period = Math.min(words.length, 8 * 61);
    for (let i = 0; i < period; i += stride) {
      words[i] = draw();
      words.fill(words[i] >> 31, i + 1, i + stride);
    }
    return new Uint8Array(Buffer.alloc(bytes, new Uint8Array(words.buffer, 0, 4 * period)).buffer);
  }

  /** The memories and numbers of a job that runs the program over segments of these lengths. */
  function jobOf({ code, inputs, outputs }, lengths, record = {}) {
    const rows = lengths.reduce((a, b) => a + b, 0);
    const memories = [];
    const numbers = [];
    let at = 0;
    for (let i = 0; i < inputs + outputs; i++) {
      const bytes = (rows + 8) * ELEMENT_BYTES;
      memories.push(rows > 0 && i < inputs ? contents(bytes) : new Uint8Array(bytes));
      const access = i < inputs ? Access.read : Access.written;
      at = format.writeRegionRecord(numbers, at, { bytes, access });
    }
    const commands = [at];
    const counts = { instructions: code.length, inputs, outputs, segments: lengths.length };
    const whole = { ...format.newExecutionRecord(), ...counts, ...record };
    at = format.writeExecutionRecord(numbers, at, whole);
    for (const step of code) at = format.writeInstruction(numbers, at, step);
    for (let i = 0; i < outputs; i++) {
      at = format.writeOutputRecord(numbers, at, { region: inputs + i });
    }
    for (const length of lengths) {
      at = format.writeSegmentRecord(numbers, at, { rows: length });
      for (let region = 0; region < inputs; region++) {
        at = format.writeInputRecord(numbers, at, { region, start: below(9), length });
      }
    }
    return { memories, numbers: Float64Array.from(numbers), commands };
  }

  /** Changes a few of a job's numbers, slightly or wildly, or cuts them short. */
  function mutated(job) {
    const numbers = job.numbers.slice();
    for (let left = 1 + below(2); left > 0; left--) {
      const at = below(numbers.length);
      const x = numbers[at];
      const wild = [
        -2,
        0.5,
        NaN,
        Infinity,
        2 ** 31,
        2 ** 32,
        2 ** 53,
        2 ** 61,
        2 ** 63,
        -(2 ** 63),
      ];
      numbers[at] = pick([x - 1, x + 1, 8 * x, NONE, 0, below(12), pick(numbers), pick(wild)]);
    }
    return { ...job, numbers: oneIn(20) ? numbers.slice(0, below(numbers.length)) : numbers };
  }

  return { grow, jobOf, mutated };
}

module.exports = { programs };
