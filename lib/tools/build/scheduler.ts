import { availableParallelism } from 'node:os';

export type Schedule = <T>(task: () => Promise<T>) => Promise<T>;

/** Runs tasks in order, as many at once as there are cores, and starts no more after one has failed. */
export function scheduler(): Schedule {
  let free = availableParallelism();
  let failure: { error: unknown } | undefined;
  const waiting: (() => void)[] = [];
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((wake) => waiting.push(wake));
    try {
      if (failure) throw failure.error;
      return await task();
    } catch (error) {
      failure ??= { error };
      throw error;
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** As `Promise.all`, but if one task fails the others are still awaited, so no compiler runs on. */
export async function allSettled<T>(tasks: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
