// Converts between the runtime's structs and the plain objects that lib/runtime/binding.ts
// declares.
#pragma once

#include <napi.h>

#include <vector>

#include "../backends/devices.hpp"
#include "../host/device.hpp"
#include "../runtime/job.hpp"

namespace safe_sycl::binding {

host::Setup to_host_setup(Napi::Value value);
SyclSetup to_sycl_setup(Napi::Value value);
Kernel to_kernel(Napi::Value value);

Napi::Object from_device(Napi::Env env, const DeviceInfo& device);
Napi::Value from_devices(Napi::Env env, const std::vector<DeviceInfo>& devices);
Napi::Error from_fault(Napi::Env env, const Fault& fault);
// With `adopt`, large totals become JavaScript's as they are, rather than being copied.
Napi::Value from_ending(Napi::Env env, Ending ending, bool adopt);

}  // namespace safe_sycl::binding
