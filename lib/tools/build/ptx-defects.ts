// Known defects of icpx and of NVIDIA's assembler. The PTX is repaired where that is safe, and
// otherwise the kernel gets no code for NVIDIA GPUs.

/**
 * The release of icpx whose PTX was tested on a card. The patterns in this file match its output.
 */
const EXAMINED = '2025.3';

/** Returns a warning if this version of icpx is not the one that was examined for defects. */
export function doubtAbout(version: string): string | undefined {
  if (version.startsWith(`${EXAMINED}.`)) return undefined;
  return (
    `this is icpx ${version}, and code for NVIDIA GPUs is only checked for the defects of ` +
    `${EXAMINED}: compare a kernel's results there with those on a CPU`
  );
}

export function repair(ptx: string): string {
  return (
    ptx
      // The compiler asks only 4 bytes' alignment for local arrays, whose elements may need 16.
      .replace(/^\.extern \.shared \.align 4 /gm, '.extern .shared .align 16 ')
      // NVIDIA's assembler (13.0) assumes that the result of abs.s16 is below 2^15, and so divides
      // wrongly by the magnitude of -32768. It assembles abs.s32 correctly.
      .replace(
        /abs\.s16\s+(%\w+), (%\w+);/g,
        '{ .reg .b32 wide; cvt.s32.s16 wide, $2; abs.s32 wide, wide; cvt.u16.u32 $1, wide; }',
      )
  );
}

/**
 * Detects a defect of icpx 2025.3: it extends two signed bytes of packed words with zeros, and then
 * compares them. Correct code never matches, because unsigned bytes get an unsigned comparison.
 */
function comparesBytesWrongly(module: string): boolean {
  // Registers are numbered afresh in each function.
  return module.split(/^\}$/m).some((body) => {
    const extractions = body.matchAll(/prmt\.b32\s+(%r\d+), %r\d+, 0, 0x777[0-3]U;/g);
    const bytes = new Set([...extractions].map(([, register]) => register));
    const comparisons = body.matchAll(/setp\.[lg][te]\.s32\s+%p\d+, (%r\d+), (%r\d+);/g);
    return [...comparisons].some(([, a, b]) => bytes.has(a) && bytes.has(b));
  });
}

/** Why a module must not run on NVIDIA GPUs, if there is a reason. */
export function obstacleIn(module: string): string | undefined {
  const externals = [...module.matchAll(/^\.extern \.func\s+(?:\([^)]*\)\s*)?([\w$]+)/gm)];
  const missing = externals.find(([, name]) => !/^(vprintf|__assertfail)$/.test(name));
  if (missing) return `which lack ${missing[1]}`;
  if (!comparesBytesWrongly(module)) return undefined;
  return 'for which icpx miscompiles its comparison of packed signed bytes; load them one by one';
}
