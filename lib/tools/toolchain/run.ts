// Runs the programs that install and build. The user sees a few lines of progress, and a program's own
// output only if it fails. Everything goes to standard error, because standard output belongs to the
// caller, who may be printing JSON.

import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';

const MINUTE = 60_000;

export interface RunOptions {
  /** What to call the program in an error, when its file name would not tell. */
  name?: string;
  /** Variables laid over `process.env`. */
  environment?: Record<string, string>;
  /** A lock's descriptor. The child gets it as descriptor 3, and holds the lock if we are killed. */
  lock?: number;
  /** What the program is doing, such as "compiling". The user is reminded of it once a minute. */
  doing?: string;
  /** Called with each line that the program prints, as it comes. */
  onLine?: (line: string) => void;
}

/** Tells the user what is taking the time. */
export function announce(message: string): void {
  process.stderr.write(`safe-sycl: ${message}\n`);
}

/** Runs a program to its end. If it fails, shows all that it printed, and rejects. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<void> {
  const { name = basename(program), environment, lock, doing, onLine } = options;
  const child = spawn(program, args, {
    env: { ...process.env, ...environment },
    stdio: ['ignore', 'pipe', 'pipe', lock ?? 'ignore'],
  });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    if (!stream) continue;
    createInterface(stream).on('line', (line) => {
      log += `${line}\n`;
      onLine?.(line);
    });
  }
  const reminder = doing ? remindEachMinute(doing) : undefined;
  return new Promise<void>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => {
      if (status === 0) return resolve();
      process.stderr.write(log);
      const outcome = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      reject(new Error(`${name} ${outcome}`));
    });
  }).finally(() => clearInterval(reminder));
}

function remindEachMinute(doing: string): NodeJS.Timeout {
  let minutes = 0;
  return setInterval(() => announce(`still ${doing}, after ${++minutes} min`), MINUTE);
}
