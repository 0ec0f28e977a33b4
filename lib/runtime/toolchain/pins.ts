// The conda-forge packages we install. Node loads the system's libstdc++ before any of them, so
// whatever ends up inside Node is pinned to a version that works with the libstdc++ of GCC 12.

export interface PackageSet {
  name: 'runtime' | 'compiler' | 'zig';
  /** What messages call it. */
  title: string;
  /** Roughly how much disk it takes, for the progress message. */
  size: string;
  packages: string[];
  /** A tbb to put in place of the one that the packages bring. */
  tbb?: string;
}

/**
 * Dependencies of the SYCL adapters. They are pinned because a later build could need a newer
 * libstdc++.
 */
const INDIRECT = ['libhwloc=2.12.2', 'libxml2=2.15.4', 'icu=78.3'];

/**
 * The CPU driver's package asks for tbb 2022.3 or later, which needs CXXABI_1.3.15 and so fails to
 * load inside Node, silently leaving no device. The driver works with this one.
 */
const TBB = 'tbb=2022.1.0';

export const RUNTIME: PackageSet = {
  name: 'runtime',
  title: 'the SYCL runtime',
  size: '1 GB',
  packages: ['dpcpp-cpp-rt=2025.3.2', ...INDIRECT],
  tbb: TBB,
};

export const COMPILER: PackageSet = {
  name: 'compiler',
  title: 'the SYCL compiler',
  size: '3 GB',
  packages: [
    'dpcpp_impl_linux-64=2025.3.2',
    ...INDIRECT,
    // Building against old C and C++ libraries makes binaries that load on older systems.
    'libstdcxx-devel_linux-64=12',
    'libgcc-devel_linux-64=12',
    'sysroot_linux-64=2.28',
    'cuda-nvvm-tools=12',
    'cmake=4',
    'ninja=1',
  ],
  tbb: TBB,
};

/** It builds the prebuilds for every system but Linux x64 with glibc, and kernels for Arm. */
export const ZIG: PackageSet = {
  name: 'zig',
  title: 'the cross compiler',
  size: '1 GB',
  packages: ['zig_impl_linux-64=0.15.2', 'cmake=4', 'ninja=1'],
};
