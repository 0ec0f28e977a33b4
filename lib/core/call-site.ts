// Where the user called from. A failure arrives long after the call, when that stack is gone.

import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CODE_ROOT } from './package';

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/;

/** Well above the usual ten, which this package's own frames can fill. */
const LEAST_FRAMES = 24;

interface SourceLine {
  file: string;
  line: number;
}

/** The first of a stack's lines that is a frame outside Node itself. */
export function firstSourceLine(frames: string[]): SourceLine {
  for (const frame of frames) {
    const [, file, line] = FRAME.exec(frame) ?? [];
    if (!file || file.startsWith('node:')) continue;
    return { file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) };
  }
  return { file: '<unknown>', line: 0 };
}

/** Cuts stacks to `frames`, since each frame that is captured takes time. Gives the limit before. */
function limitStacks(frames: number): number {
  const usual = Error.stackTraceLimit;
  try {
    Error.stackTraceLimit = frames;
  } catch {
    // Error is frozen.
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

/** Capturing is cheap. The text is only made if something fails. */
export class CallSite {
  declare private stack?: string;
  // One site may be blamed for many rows.
  declare private found?: SourceLine;
  declare private text?: string;

  /** With `callee`, it is the one frame that called that. */
  constructor(callee?: object) {
    const usual = limitStacks(callee ? 1 : Math.max(Error.stackTraceLimit || 0, LEAST_FRAMES));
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
