// Runs users' kernels on the host's own threads, from the libraries that their packs have for it.
#pragma once

#include <memory>

#include "../backends/backend.hpp"

namespace safe_sycl::host {

// A launch has ended when it returns. Its memory is the host's.
std::shared_ptr<Stream> open_stream();

}  // namespace safe_sycl::host
