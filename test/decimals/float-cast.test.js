'use strict';

// A float that is cast to a decimal counts as the decimal that it was written as.

const { cast, decimal, from, Queue } = require('safe-sycl');
const { ARRAYS } = require('../conformance/arrays');
const { Random, range } = require('../conformance/inputs');
const { ROUNDINGS } = require('../conformance/model/exact');
const { failed } = require('../conformance/model/types');
const { syclCpu } = require('../conformance/sycl-cpu');
const { failureOf } = require('../failure');
const model = require('../formulas/model/decimals');
const types = require('../formulas/model/types');
const { list } = require('../formulas/support');

/** Short decimals, the floats beside them, and powers of two, below which floats lie closer. */
function floatsOf(type) {
  const random = new Random(`float casts ${type}`);
  const { round, precision } = types.TYPES[type];
  const written = range(60, () => {
    const digits = random.bits(1 + random.below(57));
    return round(Number(`${random.pick(['', '-'])}${digits}e-${random.below(22)}`));
  });
  const beside = written.slice(0, 20).map((x) => round(x * (1 + 2 ** (1 - precision))));
  const powers = range(30, (i) => 2 ** (10 - 4 * i));
  return [...written, ...beside, ...powers, 0, round(1e-39), round(1e-300)];
}

describe.each(['host:0', syclCpu()])('on %s', (device) => {
  let queue;
  beforeAll(() => {
    queue = new Queue(device);
  });
  afterAll(() => queue.dispose());

  const castOne = async (type, x, scale, rounding) =>
    (await cast(ARRAYS[type].of(x), decimal(38, scale), { rounding, queue })).at(0);

  test.each([
    ['f64', 19.99, 2, 'floor', '19.99'],
    ['f32', 19.99, 2, 'floor', '19.99'],
    ['f64', -19.99, 2, 'toward_zero', '-19.99'],
    ['f64', 1.1, 2, 'ceiling', '1.10'],
    ['f64', 1.45, 1, 'half_away_from_zero', '1.5'],
    ['f64', 2.675, 2, 'half_to_even', '2.68'],
    ['f64', 19.99, 2, undefined, '19.99'],
    ['f32', 19.99, 6, undefined, '19.990000'],
    ['f64', 0.1, 20, undefined, '0.10000000000000000000'],
    ['f64', 0.1 + 0.2, 2, 'ceiling', '0.31'],
    ['f64', 2 ** 63, 0, undefined, '9223372036854775808'],
    ['f32', 1048576.25, 2, undefined, '1048576.25'],
  ])('the %s %d at scale %d, by %s, is %s', async (type, x, scale, rounding, wanted) => {
    expect(await castOne(type, x, scale, rounding)).toBe(wanted);
  });

  test.each([19.995, 0.1 + 0.2, Number('90071992547409.93')])(
    '%d loses a digit at scale 2',
    async (x) => {
      expect(await failureOf(() => castOne('f64', x, 2))).toMatchObject({ name: 'DomainError' });
    },
  );

  test.each(['f32', 'f64'])('%s values agree with the model', async (type) => {
    const floats = floatsOf(type);
    const table = from({ x: ARRAYS[type].from(floats) });
    for (const [i, scale] of [0, 1, 2, 3, 6, 9, 15, 18, 25, 38].entries()) {
      for (const rounding of [undefined, ROUNDINGS[i % ROUNDINGS.length]]) {
        const to = types.decimal(38, scale);
        const wanted = floats
          .map((x) => model.cast(types.TYPES[type], to, x, rounding))
          .map((value) => (failed(value) ? null : types.shown(to, value)));
        const { y } = await table.select(
          (r) => ({ y: r.x.cast(decimal(38, scale), { rounding }).orNull() }),
          { queue },
        );
        expect(list(y)).toEqual(wanted);
      }
    }
  });
});
