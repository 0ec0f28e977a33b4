// The NVIDIA back end. It runs a pack's PTX through the driver, and holds no kernels of its own.
#pragma once

#include "../backend.hpp"

namespace safe_sycl::cuda {

// The back end lives as long as the process.
Backend* start_backend();

}  // namespace safe_sycl::cuda
