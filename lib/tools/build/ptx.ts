// Cuts a file's PTX into one module for each kernel, because the driver compiles all of a module
// before it runs any of it.

import { repair } from './ptx-defects';
import { withStrides } from './ptx-strides';

interface Item {
  name: string;
  text: string;
  isKernel: boolean;
}

/** The name under which the NVIDIA back end looks for the error record's device_global. */
const RECORD = 'safe_numbers_record';

// LLVM starts each variable, declaration and function in the first column. A function's body ends
// with the comment "End function" and a brace. Anything else ends at its first semicolon.
const ITEM =
  /^\.(?:visible|extern|weak|common|global|const|shared|func|entry)\b[^;{=]*(?:=[^;]*;|;|\{[^]*?-- End function\n\})/gm;
const NAME = /\.entry\s+([\w$]+)|\.func\s+(?:\([^)]*\)\s*)?([\w$]+)|([\w$]+)\s*(?:\[\d*\]\s*)?[=;]/;

const withoutComments = (text: string): string =>
  text.replace(/[ \t]*\/\/.*/g, '').replace(/\n+/g, '\n');

function parse(ptx: string): Item[] {
  return [...ptx.matchAll(ITEM)].map(([text]) => {
    const [, kernel, func, variable] = NAME.exec(withoutComments(text)) ?? [];
    return { name: kernel ?? func ?? variable, text, isKernel: kernel !== undefined };
  });
}

/** No attribute reaches the launcher's kernel, so a body asks for a limit with a comment in its PTX. */
function withRegisterLimit(text: string): string {
  const most = /\/\/ safe_numbers: at most (\d+) registers/.exec(text)?.[1];
  return most ? text.replace(/^\{$/m, `.maxnreg ${most}\n{`) : text;
}

/** Maps each kernel's symbol to a module that holds the kernel and all that it refers to. */
export function splitPtx(source: string): Map<string, string> {
  const ptx = repair(source).replace(/_ZN12safe_numbers6detail\w+13device_recordE/g, RECORD);
  const header = ptx.match(/^\.(?:version|target|address_size) .*/gm)?.join('\n') ?? '';
  const items = parse(ptx);
  const mentions = new Map(items.map(({ name }) => [name, new Set<string>()]));
  for (const { name, text } of items) {
    for (const [word] of withoutComments(text).matchAll(/[A-Za-z_$][\w$]*/g)) {
      if (mentions.has(word)) mentions.get(name)?.add(word);
    }
  }

  const modules = new Map<string, string>();
  for (const { name } of items.filter((item) => item.isKernel)) {
    const needed = new Set([name]);
    for (const known of needed) mentions.get(known)?.forEach((other) => needed.add(other));
    const own = withStrides(items.filter((item) => needed.has(item.name)));
    const kept = own.map(withRegisterLimit).map(withoutComments);
    modules.set(name, [header, ...kept, ''].join('\n'));
  }
  return modules;
}
