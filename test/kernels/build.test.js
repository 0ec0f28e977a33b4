'use strict';

// One project goes through its life, in order, because each compilation takes many seconds.

const { randomInt } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { Queue } = require('safe-sycl');
const { syclCpu } = require('../conformance/sycl-cpu');
const { FULL, fullTest } = require('../tier');
const { BUILD_TIMEOUT, command, emptyFolder } = require('./support');

const cwd = emptyFolder(`it's a "project" $HOME #1; (a&b) *`);
const out = path.join(cwd, 'the pack');
// New in each run, so that objects from the last run are stale.
const BASE = randomInt(1_000_000);

function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
  fs.writeFileSync(path.join(cwd, file), text);
}

const source = (name, header, term) => `#include <safe_numbers/kernel.hpp>
#include <${header}>
using namespace safe_numbers;
void ${name}(inout<u32> cell) { cell[0] += u32{${term}}; }
SAFE_NUMBERS_KERNEL(${name}, cell);
`;

const PASSES = `#if defined(__NVPTX__)
#include "nvidia.hpp"
#elif !defined(__SYCL_DEVICE_ONLY__)
#include "host.hpp"
#endif
`;

const UNFIT = `#include <safe_numbers/kernel.hpp>
using namespace safe_numbers;
u32 fibonacci(u32 n) { return n < u32{2U} ? n : fibonacci(n - u32{1U}) + fibonacci(n - u32{2U}); }
void deep(inout<u32> cell) { cell[0] = fibonacci(cell[0]); }
void halting(inout<u32> cell) { if (cell[0] == u32{3U}) __builtin_trap(); }
[[gnu::noinline]] u32 square(u32 n) { return n * n; }
void sound(inout<u32> cell) { cell[0] = square(square(cell[0])); }
SAFE_NUMBERS_KERNEL(deep, cell);
SAFE_NUMBERS_KERNEL(halting, cell);
SAFE_NUMBERS_KERNEL(sound, cell);
`;

const NEEDY = `#include <safe_numbers/kernel.hpp>
using namespace safe_numbers;
void decay(sycl::id<1> i, inout<float> x) { x[i] = sycl::exp(x[i]); }
void grouped(sycl::nd_item<1>, inout<u32> cell) { ++cell[0]; }
SAFE_NUMBERS_KERNEL(decay, x);
SAFE_NUMBERS_KERNEL(grouped, cell);
`;

const REFUSALS = /deep recurses through \w*fibonacci.*\nhalting calls __builtin_trap.*fail_if\n$/;

const FLAGS = ['-I', 'my $headers', `-DBASE=${BASE}`, '--target', 'spir64_x86_64'];
const BUILD = ['build', 'a b.cpp', 'quick.cpp', '--out', 'the pack', ...FLAGS];

function build(moreSources = [], kernels = 'add_step') {
  const built = command([...BUILD, ...moreSources], { cwd });
  expect(built).toMatchObject({ status: 0, stdout: `the pack is up to date: ${kernels}\n` });
  return built.stderr;
}

function load() {
  let kernels;
  jest.isolateModules(() => (kernels = require(out)));
  return kernels;
}

// Kept open, because a new queue would otherwise inherit the kernels that a closed one has loaded.
const queues = [];
afterAll(() => queues.forEach((queue) => queue.dispose()));

/** Runs a kernel both ways on queues of its own, checks that its errors get through, and gives its term. */
async function termOf(kernel, file) {
  const terms = new Set();
  for (const queue of [new Queue('cpu'), new Queue(syclCpu())]) {
    const cell = new Uint32Array(1);
    await queue.launch(kernel, { cell });
    const full = Uint32Array.of(2 ** 32 - 1);
    await expect(queue.launch(kernel, { cell: full })).rejects.toMatchObject({ file, line: 4 });
    queues.push(queue);
    terms.add(cell[0]);
  }
  expect(terms.size).toBe(1);
  return [...terms][0];
}

describe('a project whose paths have spaces and shell characters', () => {
  let log;
  beforeAll(() => {
    write('my $headers/step.hpp', 'constexpr unsigned step = 5;\n');
    write('a b.cpp', source('add_step', 'step.hpp', 'BASE + step'));
    // This source does not read SYCL's headers, so it is the one to compile again and again.
    write('quick.cpp', '#include <passes.hpp>\n#warning from the author\n');
    write('my $headers/passes.hpp', PASSES);
    for (const file of ['nvidia.hpp', 'host.hpp']) write(`my $headers/${file}`, '');
    log = build();
  }, BUILD_TIMEOUT);

  test('builds with its includes and defines', async () => {
    expect(await termOf(load().add_step, 'a b.cpp')).toBe(BASE + 5);
  });

  test("shows the compiler's warnings", () => {
    expect(log).toMatch(/quick.cpp:2:\d+: warning: from the author/);
  });

  test('holds SPIR-V, ahead-of-time code and PTX', () => {
    const manifest = JSON.parse(fs.readFileSync(path.join(out, 'manifest.json'), 'utf8'));
    const library = fs.readFileSync(path.join(out, manifest.library.path));
    expect(library.includes(Buffer.from('03022307', 'hex'))).toBe(true);
    expect(library.includes('spir64_x86_64')).toBe(true);
    for (const { ptx, symbol } of manifest.kernels) {
      expect(fs.readFileSync(path.join(out, ptx.path), 'utf8')).toContain(`.entry ${symbol}(`);
    }
  });

  test('skips unchanged work, and restores what is missing from the pack', () => {
    const files = fs.readdirSync(out, { recursive: true });
    fs.rmSync(path.join(out, 'ptx'), { recursive: true });
    fs.utimesSync(path.join(cwd, 'a b.cpp'), new Date(), new Date());
    expect(build()).toBe('');
    expect(fs.readdirSync(out, { recursive: true })).toEqual(files);
  });

  test.each(['nvidia.hpp', 'host.hpp'])(
    'sees an edit to %s, which only one pass reads, and recompiles only the source that includes it',
    (file) => {
      write(`my $headers/${file}`, '#error edited\n');
      expect(command(BUILD, { cwd })).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/error: edited/),
      });
      write(`my $headers/${file}`, '');
      expect(build().match(/compiling .*/g)).toEqual(['compiling quick.cpp']);
    },
    BUILD_TIMEOUT,
  );

  fullTest(
    'takes an edited kernel and a new one, and both builds run in one process',
    async () => {
      const before = load();
      await termOf(before.add_step, 'a b.cpp');
      write('my $headers/step.hpp', 'constexpr unsigned step = 7;\n');
      write('more.cpp', source('add_one', 'passes.hpp', '1'));
      build(['more.cpp'], 'add_one, add_step');
      expect(fs.readdirSync(out).filter((file) => file.endsWith('.so'))).toHaveLength(1);

      const after = load();
      expect(await termOf(after.add_step, 'a b.cpp')).toBe(BASE + 7);
      // Jest keeps the text that index.js first had, which does not export the new kernel.
      expect(await termOf({ ...after.add_step, name: 'add_one' }, 'more.cpp')).toBe(1);
      expect(await termOf(before.add_step, 'a b.cpp')).toBe(BASE + 5);
    },
    BUILD_TIMEOUT,
  );
});

test(
  'a build says which kernels need the runtime, and why',
  () => {
    write('needy.cpp', NEEDY);
    const { status, stderr } = command(['build', 'needy.cpp', '--out', 'needy'], { cwd });
    expect([status, ...stderr.match(/note: .*/g)]).toEqual([
      0,
      'note: a CPU needs the SYCL runtime for decay, because of a call to sycl::exp',
      'note: a CPU needs the SYCL runtime for grouped, because of work-groups',
    ]);
  },
  BUILD_TIMEOUT,
);

describe('a build that cannot succeed', () => {
  beforeAll(() => {
    write('wrong.cpp', '\nint answer() { return forty_two; }\n');
    write('plain.cpp', 'int answer() { return 42; }\n');
    write('unfit.cpp', UNFIT);
    write('own/index.js', 'mine');
  });

  test.each([
    [['wrong.cpp', '--out', 'none'], 1, /wrong.cpp:2:\d+: error: .*'forty_two'/],
    [['plain.cpp', '--out', 'none'], 1, /export no kernel: add SAFE_NUMBERS_KERNEL/],
    ...(FULL ? [[['unfit.cpp', '--out', 'none'], 1, REFUSALS]] : []),
    [['absent.cpp', '--out', 'none'], 1, /there is no source file .*absent.cpp/],
    [['plain.cpp', '--out', 'own'], 1, /has its own index.js, and is not a pack/],
    [['plain.cpp', '--out', 'wrong.cpp'], 1, /wrong.cpp is not a folder/],
    [['plain.cpp', '--out', 'none', '--host', 'vax'], 1, /--host .*linux-arm64.*vax/],
    [['plain.cpp'], 2, /needs source files and --out DIR[^]*Usage:/],
    [['plain.cpp', '--out', 'none', '--fast'], 2, /--fast[^]*Usage:/],
  ])(
    '%j says why, and writes nothing',
    (args, status, message) => {
      expect(command(['build', ...args], { cwd })).toMatchObject({
        status,
        stderr: expect.stringMatching(message),
      });
      expect(fs.existsSync(path.join(cwd, 'none'))).toBe(false);
      expect(fs.readdirSync(path.join(cwd, 'own'))).toEqual(['index.js']);
    },
    BUILD_TIMEOUT,
  );
});
