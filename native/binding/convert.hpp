// Between the runtime's structs and the plain objects that lib/runtime/binding.ts declares.
#pragma once

#include <napi.h>

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "../runtime/devices.hpp"
#include "../runtime/job.hpp"

namespace safe_sycl::binding {

using Kernels = std::unordered_map<std::uint64_t, std::shared_ptr<const Kernel>>;
using Blocks = std::unordered_map<std::uint64_t, std::shared_ptr<const Block>>;

SyclSetup to_sycl_setup(Napi::Value value);
Kernel to_kernel(Napi::Value value);
Job to_job(Napi::Value regions, Napi::Value steps, const Kernels& kernels, const Blocks& blocks);

Napi::Value from_devices(Napi::Env env, const std::vector<DeviceInfo>& devices);
Napi::Error from_fault(Napi::Env env, const Fault& fault);
// Undefined when all went well.
Napi::Value from_verdict(Napi::Env env, const Verdict& verdict);

}  // namespace safe_sycl::binding
