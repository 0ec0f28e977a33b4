'use strict';

// The host device: what it leaves alone, and how much of the machine it takes.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Queue } = require('safe-sycl');
const { cpuQuota, memoryLimit } = require('../../dist/runtime/control-groups');
const { syclCpu } = require('../conformance/sycl-cpu');
const { inChild } = require('../node');

const UNSET = Object.fromEntries(
  ['DEVICE', 'THREADS', 'VECTORS', 'MEMORY'].map((name) => [`SAFE_SYCL_${name}`, '']),
);

function hostWith(env) {
  const describe = ({ Queue }) => {
    try {
      return new Queue('cpu').device;
    } catch ({ name, message }) {
      return { error: `${name}: ${message}` };
    }
  };
  return inChild(describe, { env: { ...UNSET, ...env } }).value;
}

test('built-in calls and host queues open no driver, and listing the devices does', () => {
  const scenario = async ({ add, cumsum, devices, from, Queue, sum }) => {
    const hasDriver = () =>
      /libsycl|libcuda|libOpenCL|sycl_backend/.test(
        require('node:fs').readFileSync('/proc/self/maps', 'utf8'),
      );
    const a = new Float64Array(2 ** 21).fill(1);
    const totals = [await sum(await add(a, a)), (await cumsum(a)).at(-1)];
    totals.push((await from({ a }).aggregate((r) => ({ total: r.a.sum() }))).total);
    totals.push(await sum(await new Queue('cpu').upload(a)));
    const before = hasDriver();
    devices();
    return { totals, before, after: hasDriver() };
  };
  expect(inChild(scenario, { env: UNSET }).value).toEqual({
    totals: [2, 1, 1, 1].map((n) => n * 2 ** 21),
    before: false,
    after: true,
  });
});

test('a launch sized by the limits of the host fits the device that runs it', () => {
  const [host, sycl] = ['host:0', syclCpu()].map((id) => {
    const queue = new Queue(id);
    queue.dispose();
    const { localMemoryBytes, maxWorkGroupSize, maxLocalRange, maxWorkGroups } = queue.device;
    return [localMemoryBytes, maxWorkGroupSize, ...maxLocalRange, ...maxWorkGroups];
  });
  expect(host).toHaveLength(8);
  host.forEach((limit, i) => {
    expect(limit).toBeGreaterThanOrEqual(256);
    expect(limit).toBeLessThanOrEqual(sycl[i]);
  });
});

describe('settings', () => {
  test('by default it takes the cores that it may, and leaves the system some memory', () => {
    const { computeUnits, memoryBytes } = hostWith({});
    expect(computeUnits).toBe(Math.min(os.availableParallelism(), cpuQuota()));
    expect(memoryBytes).toBeLessThanOrEqual(0.75 * os.totalmem());
  });

  test('the variables set its threads, memory and vector instructions', () => {
    const env = { SAFE_SYCL_THREADS: '7', SAFE_SYCL_MEMORY: '1e6', SAFE_SYCL_VECTORS: 'baseline' };
    expect(hostWith(env)).toMatchObject({
      computeUnits: 7,
      memoryBytes: 1e6,
      name: expect.stringContaining('baseline'),
    });
    expect(hostWith({ SAFE_SYCL_VECTORS: 'avx2' }).name).toMatch(/AVX2|baseline/);
  });

  test.each([
    ['SAFE_SYCL_THREADS', '0', /^RangeError: SAFE_SYCL_THREADS must be .* 1 to 1024 \(got '0'\)/],
    ['SAFE_SYCL_THREADS', 'all', /^RangeError: SAFE_SYCL_THREADS must be a whole number/],
    ['SAFE_SYCL_MEMORY', '2GB', /^RangeError: SAFE_SYCL_MEMORY must be a whole number/],
    ['SAFE_SYCL_VECTORS', 'sse', /^TypeError: SAFE_SYCL_VECTORS must be one of 'baseline', /],
  ])('%s=%s is refused', (variable, value, message) => {
    expect(hostWith({ [variable]: value }).error).toMatch(message);
  });
});

/** Calls `read` with a folder of control groups that holds `files`. */
function withGroups(files, read) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cgroup-'));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), `${text}\n`);
  }
  const limit = read(root);
  fs.rmSync(root, { recursive: true });
  return limit;
}

describe("a container's CPU quota", () => {
  const V1 = (quota) => ({ 'cpu/cpu.cfs_quota_us': quota, 'cpu/cpu.cfs_period_us': '100000' });

  test.each([
    ['no control groups', {}, '', Infinity],
    ['no limit', { 'cpu.max': 'max 100000' }, '0::/', Infinity],
    ['whole cores', { 'cpu.max': '400000 100000' }, '0::/', 4],
    ['a part of a core more', { 'cpu.max': '125000 50000' }, '0::/', 2],
    ['less than a core', { 'cpu.max': '10000 100000' }, '0::/', 1],
    ['a group of its own', { 'a/b/cpu.max': '300000 100000' }, '1:name=x:/\n0::/a/b\n', 3],
    ['a tighter parent', { 'a/cpu.max': '2 1', 'a/b/cpu.max': '8 1' }, '0::/a/b', 2],
    ["only another group's limit", { 'c/cpu.max': '2 1' }, '0::/a', Infinity],
    ['a group that is mounted as the root', { 'cpu.max': '5 1' }, '0::/docker/1f', 5],
    ['version 1', V1('300000'), '4:cpu,cpuacct:/docker/1f', 3],
    ['version 1 and no limit', V1('-1'), '4:cpu,cpuacct:/', Infinity],
    [
      'version 1 and a limit on a parent',
      { 'cpu/a/cpu.cfs_quota_us': '2', 'cpu/a/cpu.cfs_period_us': '1' },
      '5:cpuset:/c\n4:cpuacct,cpu:/a/b',
      2,
    ],
    ['a file that makes no sense', { 'cpu.max': 'many' }, '0::/', Infinity],
  ])('with %s', (_, files, membership, cores) => {
    expect(withGroups(files, (root) => cpuQuota(root, membership))).toBe(cores);
  });
});

describe("a container's memory limit", () => {
  const [HARD, NONE] = ['memory.limit_in_bytes', '9223372036854771712'];

  test.each([
    ['no control groups', {}, '', Infinity],
    ['no limit', { 'a/memory.max': 'max', 'a/memory.high': 'max' }, '0::/a', Infinity],
    ['a limit on a parent', { 'a/memory.max': '500', 'a/b/memory.max': 'max' }, '0::/a/b', 500],
    ['a tighter child', { 'a/memory.max': '500', 'a/b/memory.max': '300' }, '0::/a/b', 300],
    ['throttling below the limit', { 'memory.max': '500', 'memory.high': '400' }, '0::/', 400],
    ["only another group's limit", { 'c/memory.max': '500' }, '0::/a', Infinity],
    [
      'version 1 and a soft limit',
      { [`memory/${HARD}`]: '500', 'memory/memory.soft_limit_in_bytes': '100' },
      '5:memory:/docker/1f',
      500,
    ],
    [
      'version 1 and a limit on a parent',
      { [`memory/a/${HARD}`]: '500', [`memory/a/b/${HARD}`]: NONE },
      '6:cpu:/c\n5:memory:/a/b\n0::/\n',
      500,
    ],
    [
      'version 1 and a parent that is out of sight',
      { [`memory/${HARD}`]: NONE, 'memory/memory.stat': 'rss 7\nhierarchical_memory_limit 500' },
      '5:memory:/ecs/task/1f',
      500,
    ],
  ])('with %s', (_, files, membership, bytes) => {
    expect(withGroups(files, (root) => memoryLimit(root, membership))).toBe(bytes);
  });

  test('binds the host and the SYCL CPU device alike', () => {
    const scenario = ({ Queue }, ids) => {
      const fs = require('node:fs');
      const { existsSync, readFileSync } = fs;
      const isLimit = (file) => String(file).endsWith('/memory.max');
      fs.existsSync = (file) => isLimit(file) || existsSync(file);
      fs.readFileSync = (file, ...rest) =>
        isLimit(file) ? `${2 ** 30}\n` : readFileSync(file, ...rest);
      return ids.map((id) => new Queue(id).device.memoryBytes);
    };
    const { value } = inChild(scenario, { data: ['host:0', syclCpu()], env: UNSET });
    expect(value).toEqual([0.75 * 2 ** 30, 0.75 * 2 ** 30]);
  });
});
