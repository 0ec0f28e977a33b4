'use strict';

// What the package exports, and what importing it costs.

const path = require('node:path');
const safe = require('safe-sycl');
const { inChild, runNodeSync } = require('../node');

// Spelt out, because a name that is exported by accident has to be kept for good.
const EXPORTS = `
  devices Queue defaultQueue DeviceArray DeviceErrorContext Int128Array Uint128Array
  DeviceError OverflowError UnderflowError DomainError InvalidArgumentError RuntimeError LogicError
  saturating wrapping overflowing checked widening
  decimal BoolArray DecimalArray StringArray column
  fromCsv
  nullable fromRows toRows
  from lit when count rowIndex lookup desc
  TimeArray timestamp duration
  cast checkBounds sum dot min max mean cumsum
  add sub mul div mod neg abs mulDiv eq ne lt le gt ge shl shr bitAnd bitOr bitXor bitNot
  hasSingleBit isPower2 bitCeil bitFloor bitWidth popcount countlZero countlOne countrZero countrOne
  rotl rotr byteswap bitswap toBe fromBe toLe fromLe
  isqrt removeTrailingZeros isPower10 ilog2 ilog10 ilog ipow absDiff divCeil nextMultipleOf
  gcd lcm midpoint
  sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1
  log log2 log10 log1p logb sqrt cbrt pow hypot erf erfc tgamma lgamma
  floor ceil trunc round nearbyint rint fabs fmod remainder fdim fmin fmax copysign nextafter fma
  ldexp scalbn scalbln lround llround lrint llrint ilogb fpclassify
  isnan isinf isfinite isnormal signbit isunordered
  isgreater isgreaterequal isless islessequal islessgreater`
  .trim()
  .split(/\s+/)
  .sort();

test('exactly the public names are exported', () => {
  expect(Object.keys(safe).sort()).toEqual(EXPORTS);
});

test('an ES module can import each of them by name', () => {
  const { value: names } = inChild(async () => Object.keys(await import('safe-sycl')));
  expect(names).toEqual(expect.arrayContaining(EXPORTS));
});

test('each function and class has its public name', () => {
  const functions = EXPORTS.filter((name) => typeof safe[name] === 'function');
  expect(functions.map((name) => safe[name].name)).toEqual(functions);
  expect(safe.from({}).constructor.name).toBe('Table');
});

test('each policy has its operations', () => {
  const names = ['add', 'sub', 'mul', 'div', 'mod', 'shl', 'shr'];
  for (const policy of ['saturating', 'wrapping', 'overflowing']) {
    expect(Object.keys(safe[policy])).toEqual(names);
  }
  expect(Object.keys(safe.checked).sort()).toEqual([...names, 'mulDiv'].sort());
  expect(Object.keys(safe.widening)).toEqual(['add', 'mul']);
});

test('no native code is loaded until a device is wanted', () => {
  const { value: seen } = inChild(async ({ add, Int128Array, Queue }) => {
    const native = () =>
      /\.node$|libsycl|libcuda|libOpenCL/m.test(
        require('node:fs').readFileSync('/proc/self/maps', 'utf8'),
      );
    const seen = [native()];
    await add(Int128Array.of(1n), 0.5).catch(() => seen.push(native()));
    new Queue('cpu').dispose();
    return [...seen, native()];
  });
  const [afterImport, afterRefusal, afterQueue] = seen;
  expect({ afterImport, afterRefusal, afterQueue }).toEqual({
    afterImport: false,
    afterRefusal: false,
    afterQueue: true,
  });
});

test('a call loads the package from one file, and neither its tools nor its dependencies for formulas', () => {
  const { value: loaded } = inChild(async ({ add }) => {
    await add(Uint8Array.of(1), 1);
    return Object.keys(require.cache);
  });
  const own = loaded.flatMap((file) => file.match(/\bdist\/.*|apache-arrow|acorn/) ?? []);
  expect(own).toEqual(['dist/index.js', 'dist/joined/main.js']);
});

test('a copy of the package stays whole when Jest forgets its modules', async () => {
  let copy;
  jest.isolateModules(() => (copy = require('safe-sycl')));
  const prices = copy.column(['1.50'], copy.decimal(5, 2));
  expect(await copy.add(prices, prices)).toBeInstanceOf(copy.DecimalArray);
});

test('the files made from the table of operations are up to date', () => {
  expect(runNodeSync(['scripts/generate.js', '--check'])).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
});

test('the declarations infer result types and reject mixed operands', () => {
  const tsc = require.resolve('typescript/bin/tsc');
  const result = runNodeSync([tsc, '--project', path.join(__dirname, 'fixtures')]);
  expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
});
