// All that the author of a kernel pack needs. Build with `safe-sycl build`.
//
//   void accrue(sycl::id<1> i, in<u64> balance, out<u64> interest, u64 rate) {
//     interest[i] = balance[i] * rate / u64{10'000};
//   }
//   SAFE_NUMBERS_KERNEL(accrue, balance, interest, rate);
#pragma once

#ifndef SAFE_NUMBERS_ENABLE_SYCL
#ifdef SAFE_NUMBERS_DETAIL_CONFIGURED
#error "Include <safe_numbers/kernel.hpp> first, or define SAFE_NUMBERS_ENABLE_SYCL"
#endif
#define SAFE_NUMBERS_ENABLE_SYCL 1
#endif

#include <safe_numbers.hpp>
#include <safe_numbers/atomic.hpp>
#include <safe_numbers/device_error_reporting.hpp>
#include <safe_numbers/group.hpp>
#include <safe_numbers/kernel/export.hpp>

// For the host, the author's own code is read as the SYCL CPU device reads it. What it keeps for
// when it is not on a device may be no more than a stand-in.
#ifdef SAFE_NUMBERS_DETAIL_HOST_KERNELS
#define __SYCL_DEVICE_ONLY__ 1
#define __SPIR__ 1
#endif
