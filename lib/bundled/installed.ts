// The addon, the kernels and the line that an error blames are all found from where this package's
// files lie, so they cannot move into a bundle. A bundler follows the `module` condition in
// package.json to this folder instead, which loads the installed package when the bundle runs.

/** Not an import, which a bundle in ES module format could not make of a CommonJS file. */
const { createRequire } = process.getBuiltinModule('node:module');

function bundleFile(): string {
  if (typeof __filename === 'string') return __filename;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('./url.mjs') as { url: string }).url;
}

/** `file` is relative to the package. */
export function loadInstalled(file: string): unknown {
  const load = createRequire(bundleFile());
  let manifest: string;
  try {
    manifest = load.resolve('safe-sycl/package.json');
  } catch (cause) {
    const message =
      `safe-sycl has native code, which no bundle can hold, and it is not installed beside ${bundleFile()}. ` +
      'Ship node_modules with the bundle, or run there: npm install safe-sycl';
    throw Object.assign(new Error(message, { cause }), { code: 'ERR_NOT_BUILT' });
  }
  return createRequire(manifest)(file);
}

/** `load` gives the bundle's copy of apache-arrow, which the installed package could not reach. */
export function loadArrowEntry(load: () => unknown): unknown {
  const { functionsUsing } = loadInstalled('./dist/arrow/entry.js') as {
    functionsUsing: (load: () => unknown) => object;
  };
  return { ...(loadInstalled('./dist/arrow/index.js') as object), ...functionsUsing(load) };
}
