// Which pass of which compiler is reading the library, and what that implementation offers.
#pragma once

#define SAFE_NUMBERS_DETAIL_CONFIGURED 1

#ifdef SAFE_NUMBERS_ENABLE_SYCL
#include <sycl/sycl.hpp>

// The pack builder defines the second in the pass that compiles kernels for the host.
#if defined(__SYCL_DEVICE_ONLY__) || defined(SAFE_NUMBERS_DETAIL_HOST_KERNELS)
#define SAFE_NUMBERS_DETAIL_ON_DEVICE 1
#endif

#ifdef SYCL_EXT_ONEAPI_DEVICE_GLOBAL
#define SAFE_NUMBERS_DETAIL_HAS_ERROR_RECORD 1
#endif

#if defined(SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES) && \
    !defined(SAFE_NUMBERS_SYCL_DISABLE_WORKITEM_ID)
#define SAFE_NUMBERS_DETAIL_HAS_WORK_ITEM_ID 1
#endif
#endif

// A CPU multiplies and divides two limbs in one instruction, which these compilers can be asked
// for.
#if defined(__SIZEOF_INT128__) && !defined(__SYCL_DEVICE_ONLY__) && !defined(__CUDA_ARCH__)
#define SAFE_NUMBERS_DETAIL_HAS_INT128 1
#endif

#define SAFE_NUMBERS_HAS_BOUNDED_FLOAT 1

// Marks a function of your own that kernels call, even from another translation unit.
#if defined(SAFE_NUMBERS_ENABLE_SYCL) && defined(SYCL_EXTERNAL)
#define SAFE_NUMBERS_HOST_DEVICE SYCL_EXTERNAL
#else
#define SAFE_NUMBERS_HOST_DEVICE
#endif

// A check left behind a call cannot be vectorised with the arithmetic that it guards.
#define SAFE_NUMBERS_INLINE [[gnu::always_inline]] inline

// The pack builder sets this to a hash of the translation unit. The SYCL runtime knows kernels and
// device globals by name alone, so two libraries that shared a name would share the code.
#ifndef SAFE_NUMBERS_UNIT
#define SAFE_NUMBERS_UNIT program
#endif
