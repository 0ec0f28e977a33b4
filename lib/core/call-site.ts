// Where the user called from. A failure arrives long after the call, when that stack is gone.

import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CODE_ROOT } from './package';

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/;

/** Capturing is cheap. The text is only made if something fails. */
export class CallSite {
  declare private stack?: string;

  constructor() {
    Error.captureStackTrace(this, CallSite);
  }

  /** The first frame outside this package and Node itself. */
  place(): { file: string; line: number } {
    for (const frame of this.frames()) {
      const [, file, line] = FRAME.exec(frame) ?? [];
      if (!file || file.startsWith('node:')) continue;
      return { file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) };
    }
    return { file: '<unknown>', line: 0 };
  }

  /** Gives an error this stack in place of its own. */
  claim<E extends Error>(error: E): E {
    error.stack = [`${error.name}: ${error.message}`, ...this.frames()].join('\n');
    return error;
  }

  private frames(): string[] {
    const lines = String(this.stack).split('\n').slice(1);
    return lines.filter((line) => !line.includes(CODE_ROOT + sep));
  }
}
