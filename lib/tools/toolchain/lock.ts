// A lock between processes that the kernel releases when its holders are gone, so a killed owner
// leaves nothing to clean up and no process id has to be trusted. Node has no flock(2), but such a
// lock belongs to the open file: flock(1) takes it on our descriptor, and it stays ours afterwards.

import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { announce, run } from './run';
import { findProgram, pathList } from '../../runtime/toolchain/search';

export function findFlock(): string | undefined {
  return findProgram('flock', [...pathList('PATH'), '/usr/bin', '/bin']);
}

/**
 * Runs `work` while holding the lock at `path`. `work` should hand the descriptor to the programs
 * it starts, so that one which outlives us keeps the next owner out until it has stopped writing.
 */
export async function withLock<T>(path: string, work: (lock: number) => Promise<T>): Promise<T> {
  const flock = findFlock();
  if (!flock) throw new Error('safe-sycl needs the flock program. Install util-linux.');

  // The file is never removed: a waiter would then hold a lock on a file that newcomers do not see.
  mkdirSync(dirname(path), { recursive: true });
  const lock = openSync(path, 'a');
  try {
    const attempt = spawnSync(flock, ['-n', '3'], { stdio: ['ignore', 'ignore', 'ignore', lock] });
    if (attempt.status !== 0) {
      announce(`waiting for another process to release ${path}`);
      await run(flock, ['3'], { lock });
    }
    return await work(lock);
  } finally {
    closeSync(lock);
  }
}
