// Records where the user called from, because a failure arrives later, when that stack is gone.

import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CODE_ROOT } from './package';

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/;

/** How many frames to capture at least. This package's own frames can fill V8's default of ten. */
const LEAST_FRAMES = 32;

const deepLimit = (): number => Math.max(Error.stackTraceLimit || 0, LEAST_FRAMES);

interface SourceLine {
  file: string;
  line: number;
}

/** The file and line of the first frame that is outside Node itself. */
export function firstSourceLine(frames: string[]): SourceLine {
  for (const frame of frames) {
    const [, file, line] = FRAME.exec(frame) ?? [];
    if (!file || file.startsWith('node:')) continue;
    return { file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) };
  }
  return { file: '<unknown>', line: 0 };
}

/** Limits stacks to `frames`, since each captured frame takes time. It returns the old limit. */
function limitStacks(frames: number): number {
  const usual = Error.stackTraceLimit;
  try {
    Error.stackTraceLimit = frames;
  } catch {
    // The program has frozen `Error`, so its limit stays as it is.
  }
  return usual;
}

export function withStackLimit<T>(frames: number, act: () => T): T {
  const usual = limitStacks(frames);
  try {
    return act();
  } finally {
    limitStacks(usual);
  }
}

/** An error that `make` makes has a stack that reaches the user's own frames. */
export const withDeepStack = <T>(make: () => T): T => withStackLimit(deepLimit(), make);

/** The stack of one call. V8 formats it only when it is read, which is only if something fails. */
export class CallSite {
  declare private stack?: string;
  // These are kept once worked out, because one site may be blamed for many rows.
  declare private found?: SourceLine;
  declare private text?: string;

  /** Given a `callee`, it captures only the frame that called that function. */
  constructor(callee?: object) {
    const usual = limitStacks(callee ? 1 : deepLimit());
    Error.captureStackTrace(this, (callee ?? CallSite) as () => void);
    limitStacks(usual);
  }

  /** The first frame outside this package and Node itself. */
  line(): SourceLine {
    return (this.found ??= firstSourceLine(this.frames()));
  }

  /** Gives an error this stack in place of its own. */
  claim<E extends Error>(error: E): E {
    error.stack = `${error.name}: ${error.message}${(this.text ??= ['', ...this.frames()].join('\n'))}`;
    return error;
  }

  private frames(): string[] {
    const lines = String(this.stack).split('\n').slice(1);
    return lines.filter((line) => !line.includes(CODE_ROOT + sep));
  }
}
