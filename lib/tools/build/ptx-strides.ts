// Lets one NVIDIA thread run several work-items of a range, with the loop in kernel/launcher.hpp.
//
// An error must name the work-item and not the thread, but C++ cannot pass the loop's index to a
// check deep in the author's code. So the loop and each check leave a comment in the PTX, which
// this file turns into a write and a read of one register. A check in a function that was not
// inlined cannot read that register, so such a kernel keeps one work-item to a thread.

const REGISTER = 'safe_numbers_item';
const WRITE = /\/\/ safe_numbers: the item is (%?\w+)/g;
const READ = /mov\.u64 (%\w+), -1; \/\/ safe_numbers: the item\b/g;

/** The NVIDIA back end gives a thread several work-items only if the module has this variable. */
const PERMISSION = '.visible .global .align 1 .u8 safe_numbers_strides;';

/** Rewrites the variables and functions of one module, whose comments must still be in place. */
export function withStrides(items: { text: string; isKernel: boolean }[]): string[] {
  const strides = items.every(({ text, isKernel }) =>
    isKernel ? text.search(WRITE) >= 0 : text.search(READ) < 0,
  );
  if (!strides) return items.map(({ text }) => text);
  const joined = (kernel: string): string =>
    kernel
      .replace(/^\{$/m, `{\n\t.reg .b64 ${REGISTER};`)
      .replace(WRITE, `mov.u64 ${REGISTER}, $1;`)
      .replace(READ, `mov.u64 $1, ${REGISTER};`);
  return [PERMISSION, ...items.map(({ text, isKernel }) => (isKernel ? joined(text) : text))];
}
