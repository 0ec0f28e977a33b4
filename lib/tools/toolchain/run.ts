import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';

export interface RunOptions {
  /** What to call the program in an error, when its file name would not tell. */
  name?: string;
  /** Variables laid over `process.env`. */
  environment?: Record<string, string>;
  /** A lock's descriptor. The child gets it as descriptor 3, and holds the lock if we are killed. */
  lock?: number;
  /** Lines of the child's standard output to leave out. */
  hide?: RegExp;
}

/** Tells the user what is taking the time. */
export function announce(message: string): void {
  process.stderr.write(`safe-sycl: ${message}\n`);
}

/**
 * Runs a program to its end and rejects unless it succeeds. All it prints goes to standard error,
 * because standard output belongs to the caller, who may be printing JSON.
 */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<void> {
  const { name = basename(program), environment, lock, hide } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      env: { ...process.env, ...environment },
      stdio: ['ignore', hide ? 'pipe' : 2, 2, lock ?? 'ignore'],
    });
    if (hide && child.stdout) {
      createInterface(child.stdout).on('line', (line) => {
        if (!hide.test(line)) process.stderr.write(`${line}\n`);
      });
    }
    child.on('error', reject);
    child.on('close', (status, signal) => {
      if (status === 0) return resolve();
      const outcome = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      reject(new Error(`${name} ${outcome}`));
    });
  });
}
