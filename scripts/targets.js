'use strict';

// The systems that the package has a prebuild for.

/**
 * `file` is where node-gyp-build looks, under prebuilds/. zig builds those that have a `triple`, which
 * also sets the oldest system that they load on. icpx builds the other.
 */
const TARGETS = [
  { name: 'linux-x64', file: 'linux-x64/safe-sycl.glibc.node', system: 'Linux' },
  ...[
    ['linux-arm64', 'linux-arm64/safe-sycl.glibc.node', 'Linux', 'aarch64-linux-gnu.2.28'],
    ['linux-x64-musl', 'linux-x64/safe-sycl.musl.node', 'Linux', 'x86_64-linux-musl'],
    ['linux-arm64-musl', 'linux-arm64/safe-sycl.musl.node', 'Linux', 'aarch64-linux-musl'],
    ['darwin-arm64', 'darwin-arm64/safe-sycl.node', 'Darwin', 'aarch64-macos.11.0'],
    ['darwin-x64', 'darwin-x64/safe-sycl.node', 'Darwin', 'x86_64-macos.11.0'],
    ['win32-x64', 'win32-x64/safe-sycl.node', 'Windows', 'x86_64-windows-gnu'],
  ].map(([name, file, system, triple]) => ({ name, file, system, triple })),
];

function targetNamed(name) {
  const target = TARGETS.find((one) => one.name === name);
  if (target) return target;
  const names = TARGETS.map((one) => one.name).join(', ');
  throw new Error(`there is no target '${name}'; there are ${names}`);
}

/** Every target, unless SAFE_SYCL_TARGETS lists some. A package always has linux-x64. */
function chosenTargets(list = process.env.SAFE_SYCL_TARGETS) {
  return list ? [...new Set(['linux-x64', ...list.split(',')])].map(targetNamed) : TARGETS;
}

module.exports = { chosenTargets, targetNamed, TARGETS };
