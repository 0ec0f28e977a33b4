# Builds the addon and, when the compiler is icpx, its SYCL back end and the built-in kernel pack.
# With g++, clang or zig the addon has the host device alone. Run it through `npm run build`, which finds
# a compiler and calls cmake-js. The header-only library alone is native/CMakeLists.txt.
cmake_minimum_required(VERSION 3.20)
project(safe_sycl LANGUAGES CXX)

string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_ID}" IntelLLVM is_icpx)

# Every compiler has warnings of its own, and a new one must not stop a user's build.
set(is_pinned_compiler OFF)
if(is_icpx AND CMAKE_CXX_COMPILER_VERSION MATCHES "^2025\\.3\\.")
  set(is_pinned_compiler ON)
endif()

option(SAFE_SYCL_WERROR "Treat warnings as errors" ${is_pinned_compiler})
set(SAFE_SYCL_NODE node CACHE FILEPATH "The Node.js that runs the pack builder")
set(SAFE_SYCL_OUT "${PROJECT_SOURCE_DIR}/build/Release" CACHE PATH "Where the products go")

# The host's loops rely on the -O3 of this type to be vectorised.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${SAFE_SYCL_OUT}")
set(CMAKE_SHARED_MODULE_PREFIX "")
set(CMAKE_SKIP_RPATH ON)

add_subdirectory(native)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${SAFE_SYCL_WERROR}>:-Werror>)
# A switch that forgets an opcode or a total would give wrong results, so every compiler refuses it.
add_compile_options(-Werror=switch)
if(APPLE)
  # Node-API's functions are found in the process that loads the addon.
  add_link_options("SHELL:-undefined dynamic_lookup")
endif()
if(is_icpx)
  # Fast math would switch on flush-to-zero for the whole process. The model allows contraction,
  # which the addon then forbids on purpose.
  add_compile_options(-fp-model=precise -Wno-overriding-option)
  add_link_options(-fp-model=precise -static-intel -s)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The ABI notes are about linking with what older versions of GCC compiled. GCC also takes a
  # scoped enumerator to shadow a constant.
  add_compile_options(-Wno-psabi -Wno-shadow)
endif()

# It has no SYCL in it, so it loads anywhere and can drive an NVIDIA card on its own.
file(GLOB_RECURSE addon_sources CONFIGURE_DEPENDS native/binding/*.cpp native/runtime/*.cpp
  native/device/*.cpp native/host/*.cpp native/backends/*.cpp native/platform/*.cpp
  native/engine/*.cpp)
list(FILTER addon_sources EXCLUDE REGEX "/native/backends/sycl/")
add_library(safe_sycl MODULE ${addon_sources})
set_target_properties(safe_sycl PROPERTIES SUFFIX ".node")
target_include_directories(safe_sycl SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(safe_sycl PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
# A fused multiply-add would round differently from the other devices. There is no -march, because
# the hot loops pick their instructions at run time.
target_compile_options(safe_sycl PRIVATE -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
target_link_libraries(safe_sycl PRIVATE safe_numbers::safe_numbers)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(safe_sycl PRIVATE
    "-Wl,--version-script=${PROJECT_SOURCE_DIR}/native/platform/exports.map")
endif()

if(SAFE_SYCL_ZIG)
  include(native/platform/zig/addon.cmake)
  return()
endif()

find_package(Threads REQUIRED)
target_link_libraries(safe_sycl PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(NOT is_icpx)
  return()
endif()

# The addon uses glibc's math. Intel's takes some exponents of `pow` near 2^52 for odd integers.
target_link_options(safe_sycl PRIVATE -no-intel-lib=libimf)

# With its own copy of libstdc++, the addon loads on any system that Node does. Some systems leave
# that copy out of their compiler's package, and the addon then suits those like them.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ has_static_libstdcxx)
if(has_static_libstdcxx)
  target_link_options(safe_sycl PRIVATE -static-libstdc++)
endif()

file(GLOB backend_sources CONFIGURE_DEPENDS native/backends/sycl/*.cpp)
add_library(sycl_backend MODULE ${backend_sources})
target_compile_options(sycl_backend PRIVATE -fsycl)
target_link_options(sycl_backend PRIVATE -fsycl)
target_link_libraries(sycl_backend PRIVATE safe_numbers::safe_numbers ${CMAKE_DL_LIBS})

# The pack builder knows what is out of date, so it always runs.
add_custom_target(builtin_kernels ALL
  COMMAND "${SAFE_SYCL_NODE}" "${PROJECT_SOURCE_DIR}/dist/tools/build/builtin.js"
          "${PROJECT_BINARY_DIR}/kernels" "${SAFE_SYCL_OUT}/kernels"
  COMMENT "Checking the built-in kernels"
  USES_TERMINAL VERBATIM)
