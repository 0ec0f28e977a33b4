// The limits that Linux control groups, and so containers, put on this process. A limit on any group
// above ours applies too. Node's own figures will not do: `availableParallelism` ignores the quota
// before version 22.12, and `constrainedMemory` misses parents and takes a soft limit for a hard one.

import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path/posix';

const ROOT = '/sys/fs/cgroup';
const MEMBERSHIP = '/proc/self/cgroup';

function read(path: string): string {
  try {
    // Most of these files are absent, and an exception for each would slow every start.
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

/**
 * The folders of this process's group and of each one above it. Version 1 has a tree for each
 * controller. Version 2 has one tree, which is listed with no controller's name.
 */
function foldersOf(root: string, membership: string, controller = ''): string[] {
  const [, , own] =
    [...membership.matchAll(/^\d+:([^:]*):(\/.*)$/gm)].find(([, names]) =>
      names.split(',').includes(controller),
    ) ?? [];
  if (own === undefined) return [];
  const groups = [own];
  while (groups[0] !== '/') groups.unshift(dirname(groups[0]));
  return groups.map((group) => `${root}/${controller}${group}`);
}

/** The cores' worth of time that the process may use. */
export function cpuQuota(root = ROOT, membership = read(MEMBERSHIP)): number {
  const limits = [
    ...foldersOf(root, membership).map((folder) => read(`${folder}/cpu.max`)),
    ...foldersOf(root, membership, 'cpu').map(
      (folder) => `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`,
    ),
  ];
  const cores = limits.map((limit) => {
    const [time, period] = limit.trim().split(/\s+/).map(Number);
    return time > 0 && period > 0 ? Math.max(1, Math.floor(time / period)) : Infinity;
  });
  return Math.min(...cores);
}

/** The bytes beyond which the process is killed, or is throttled almost to a stop. */
export function memoryLimit(root = ROOT, membership = read(MEMBERSHIP)): number {
  const limits = [
    ...foldersOf(root, membership).flatMap((folder) => [
      read(`${folder}/memory.max`),
      read(`${folder}/memory.high`),
    ]),
    ...foldersOf(root, membership, 'memory').flatMap((folder) => [
      read(`${folder}/memory.limit_in_bytes`),
      // This figure includes the groups above a container's, whose folders it cannot see.
      /^hierarchical_memory_limit (\d+)/m.exec(read(`${folder}/memory.stat`))?.[1],
    ]),
  ];
  return Math.min(...limits.map(Number).filter((bytes) => bytes > 0));
}
