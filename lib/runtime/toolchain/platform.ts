import { readFileSync } from 'node:fs';

/** Says why the SYCL runtime cannot work on this machine, or gives `undefined` when it can. */
export function unsupportedPlatform(): string | undefined {
  const needs = 'safe-sycl needs Linux on x64 with glibc';
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return `${needs}, and this is ${process.platform} on ${process.arch}.`;
  }
  return usesMusl() ? `${needs}, and this Node uses musl.` : undefined;
}

// process.report would tell too, but it is slow and may look up host names.
function usesMusl(): boolean {
  try {
    return readFileSync('/proc/self/maps', 'latin1').includes('/ld-musl-');
  } catch {
    return false;
  }
}
