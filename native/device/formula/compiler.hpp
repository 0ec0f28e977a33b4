// Compiles a kernel for each shape of formula, on one thread that serves the whole process, so that
// no call waits for it. Any thread may call these.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "../../backends/devices.hpp"
#include "step_list.hpp"

namespace safe_sycl::device {

// Both are empty until the compiler is done with it.
struct Compiled {
  std::shared_ptr<const Kernel> kernel;
  std::string refusal;  // why there will be no kernel
};

// Asks for the kernel, unless that was done before. `pass` is the built-in kernel `pasted_pass`.
Compiled compiled_kernel(const OpenDevice& device, const std::shared_ptr<const Kernel>& pass,
                         const StepList& list);

// The kernels that have been asked for are begun only when one of these is destroyed. A driver
// loads one kernel at a time, and the call that asked may still have to load its own.
struct StartsCompiling {
  StartsCompiling() = default;
  ~StartsCompiling();
  StartsCompiling(const StartsCompiling&) = delete;
  StartsCompiling& operator=(const StartsCompiling&) = delete;
};

// Kernels are compiled in the order in which they were asked for.
struct Compilations {
  std::uint64_t asked;
  std::uint64_t done;
};
// It also starts them, for a caller that is waiting.
Compilations compilations();

// Waits for the kernel in hand, and begins no other until a formula runs or someone waits. A
// process must not exit before this, since that unloads the driver's compiler from under its
// thread.
void pause_compiling();

}  // namespace safe_sycl::device
