// Lets one NVIDIA thread run several work-items of a range, as kernel/launcher.hpp offers to.
//
// An error must name the work-item and not the thread, and C++ has no way to hand that to a check
// deep in the author's code. So the loop and the checks leave marks, which are joined here through a
// register. A check in a function of its own cannot see it, and such a kernel keeps its one item.

const REGISTER = 'safe_numbers_item';
const WRITE = /\/\/ safe_numbers: the item is (%?\w+)/g;
const READ = /mov\.u64 (%\w+), -1; \/\/ safe_numbers: the item\b/g;

/** The NVIDIA back end looks for this variable. */
const PERMISSION = '.visible .global .align 1 .u8 safe_numbers_strides;';

/** Takes the variables and functions of one module, with their comments. */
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
