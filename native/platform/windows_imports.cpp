// A Windows library names the file that each import comes from, but Node-API comes from whichever
// program loads the addon: node.exe, a renamed copy of it, Electron or Bun. A call to an imported
// function goes through a pointer named __imp_<function>. So this file defines those pointers in
// the linker's stead, and they are filled in as the addon loads.
#ifdef _WIN32

#include "system.hpp"

#define SAFE_SYCL_IMPORT(name) \
  void* imported_##name __asm__("__imp_" #name) = safe_sycl::platform::find_in_runtime(#name);

// zig/addon.cmake writes this list.
#include "node_api_functions.inc"

#endif
