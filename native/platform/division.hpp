// An x86 processor ends the process when it divides an integer by zero, or the lowest one by -1. A
// user's kernel may do that with built-in types, and with numbers that JavaScript gave it.
#pragma once

namespace safe_sycl::platform {

// While one exists, such a division on its thread gives some value, as it does on any device.
// The process has its own handler of the signal back when the last one has gone.
class TolerantDivision {
 public:
  TolerantDivision();
  ~TolerantDivision();
  TolerantDivision(const TolerantDivision&) = delete;
  TolerantDivision& operator=(const TolerantDivision&) = delete;
};

}  // namespace safe_sycl::platform
