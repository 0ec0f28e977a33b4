import { readFileSync } from 'node:fs';

/** Says why SYCL cannot work on this machine, if it cannot. The host device does not need it. */
export function unsupportedPlatform(): string | undefined {
  const needs = 'SYCL needs Linux on x64 with glibc';
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    return `${needs}, and this is ${process.platform} on ${process.arch}.`;
  }
  return usesMusl() ? `${needs}, and this Node uses musl.` : undefined;
}

// Whether the C library is musl. process.report also knows, but it is slow and may look up host
// names.
export function usesMusl(): boolean {
  try {
    return /\/ld-musl-|-linux-musl\/libc\.so/.test(readFileSync('/proc/self/maps', 'latin1'));
  } catch {
    return false;
  }
}
