// A pack's manifest.json. Packs that users have built must keep loading, so this shape,
// kernel/abi.hpp and detail/error_record.hpp may only gain optional parts. Any other change is a new
// format beside this one.

import type { ElementType } from '../../core/element-types';

export const PACK_FORMAT = 1;
export const MANIFEST_FILE = 'manifest.json';

// Each list is in the order of its C++ enum.
export const FORMS = ['single_task', 'range', 'nd_range'] as const;
export const CACHE_CONFIGS = ['large_slm', 'large_data'] as const;

export const HOST_SYSTEMS = ['linux-x64', 'linux-arm64', 'darwin-arm64'] as const;

export type HostSystem = (typeof HOST_SYSTEMS)[number];
export type CacheConfig = (typeof CACHE_CONFIGS)[number];
export type Feature = 'warp_shuffle';

export interface ParameterEntry {
  name: string;
  kind: 'in' | 'out' | 'inout' | 'local' | 'scalar';
  type: ElementType | 'bool';
  /** The limits of a bounded type: the little-endian bytes of each, in hexadecimal. */
  bounds?: [string, string];
}

export interface FileEntry {
  /** Relative to the pack's folder. */
  path: string;
  sha256: string;
}

export interface KernelEntry {
  name: string;
  /** The kernel's name in the SPIR-V and the PTX. It includes a hash of the kernel's source. */
  symbol: string;
  form: (typeof FORMS)[number];
  dimensions: number;
  parameters: ParameterEntry[];
  needs: Feature[];
  cacheConfig?: CacheConfig;
  /** The kernel's code for NVIDIA GPUs. It is absent if the compiler could not make it. */
  ptx?: FileEntry;
  /** The kernel's code for hosts. It is absent if a CPU needs the SYCL runtime for it. */
  host?: {
    /** It calls a function such as `sin`, whose last digit differs from one device to another. */
    approximates: boolean;
    libraries: Partial<Record<HostSystem, FileEntry>>;
  };
}

export interface Contents {
  library: FileEntry;
  kernels: KernelEntry[];
}

export interface Manifest extends Contents {
  format: number;
  /**
   * A hash of `library` and `kernels`, which shows whether the manifest was changed after the
   * build.
   */
  checksum: string;
}

export function sha256(data: string | Uint8Array): string {
  // node:crypto is loaded at first use, because that takes longer than loading the whole package
  // and only packs need it.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex');
}

export function checksumOf({ library, kernels }: Contents): string {
  return sha256(JSON.stringify([library, kernels]));
}
