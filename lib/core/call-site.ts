// Where the user called from. A failure arrives long after the call, when that stack is gone.

import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CODE_ROOT } from './package';

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/;

/** Room for this package's own frames, which would otherwise crowd the caller's out of a stack. */
const OWN_FRAMES = 10;

interface Place {
  file: string;
  line: number;
}

/** The first of a stack's lines that is a frame outside Node itself. */
export function firstPlace(frames: string[]): Place {
  for (const frame of frames) {
    const [, file, line] = FRAME.exec(frame) ?? [];
    if (!file || file.startsWith('node:')) continue;
    return { file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) };
  }
  return { file: '<unknown>', line: 0 };
}

/** Cuts stacks to `frames`, since each frame that is captured takes time. Gives the limit before. */
export function limitStacks(frames: number): number {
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
  declare private found?: Place;
  declare private text?: string;

  /** The stack starts at whatever called `callee`. */
  constructor(callee?: object) {
    if (callee) {
      Error.captureStackTrace(this, callee as () => void);
      return;
    }
    const usual = limitStacks(Error.stackTraceLimit + OWN_FRAMES);
    Error.captureStackTrace(this, CallSite);
    limitStacks(usual);
  }

  /** The first frame outside this package and Node itself. */
  place(): Place {
    return (this.found ??= firstPlace(this.frames()));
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
