// Reads the arguments of `run` as a job, and refuses one that could reach outside its memory.
#pragma once

#include <napi.h>

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "../runtime/job.hpp"

namespace safe_sycl::binding {

// The things that JavaScript knows by number.
template <class T>
using Table = std::unordered_map<std::uint64_t, std::shared_ptr<T>>;

struct Known {
  const Table<const Kernel>& kernels;
  const Table<const Block>& blocks;
  const Table<host::Carry>& carries;
  const Table<host::StateHolder>& states;
};

// A region of JavaScript's own memory. Any JavaScript that runs may detach it, so its address is
// read only after all the other arguments have been.
struct View {
  std::size_t region;
  Napi::Value array;
};

// Fills in the job's regions and commands, once it has its device.
std::vector<View> read_job(Job& job, const Known& known, Napi::Value memories, Napi::Value numbers,
                           Napi::Value commands);

}  // namespace safe_sycl::binding
