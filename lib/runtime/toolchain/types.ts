/** Where a toolchain came from: Intel's own installer, or conda-forge packages in our cache. */
export type ToolchainKind = 'oneapi' | 'conda';

/** What a process must do for SYCL devices to appear, with no script sourced beforehand. */
export interface Runtime {
  source: ToolchainKind;
  root: string;
  /** Absolute library paths, dependencies first, to open globally before anything uses SYCL. */
  preload: string[];
  /** Variables to set before the first SYCL call, unless the user has set them. */
  environment: Record<string, string>;
}

/** An icpx and what it takes to run it. */
export interface Compiler {
  source: ToolchainKind;
  root: string;
  icpx: string;
  /** Flags for every compile and link that select the C and C++ libraries to build against. */
  hostFlags: string[];
  /** The folder that holds libsycl. */
  libraryDir: string;
  /** Bitcode of the SYCL built-ins for NVIDIA devices. */
  libspirv: string | undefined;
  /** Bitcode of NVIDIA's math functions. */
  libdevice: string | undefined;
  /** Variables to lay over `process.env` for a child process. */
  environment: Record<string, string>;
  /** The path of a program such as `cmake` or `clang-format`: the toolchain's, else PATH's. */
  tool(name: string): string | undefined;
}
