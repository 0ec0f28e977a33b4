# Builds the addon, its SYCL back end and the built-in kernel pack. Run it through `npm run build`,
# which finds icpx and calls cmake-js. The header-only library alone is native/CMakeLists.txt.
cmake_minimum_required(VERSION 3.20)
project(safe_sycl LANGUAGES CXX)

set(SAFE_SYCL_NODE node CACHE FILEPATH "The Node.js that runs the pack builder")
set(SAFE_SYCL_OUT "${PROJECT_SOURCE_DIR}/build/Release" CACHE PATH "Where the products go")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${SAFE_SYCL_OUT}")
set(CMAKE_SHARED_MODULE_PREFIX "")
set(CMAKE_SKIP_RPATH ON)

add_subdirectory(native)
find_package(Threads REQUIRED)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Werror)
# Driver threads may outlive the worker that loaded us, so neither library is ever unloaded.
add_link_options(-Wl,-z,nodelete)
if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  # Fast math would switch on flush-to-zero for the whole process.
  add_compile_options(-fp-model=precise)
  add_link_options(-fp-model=precise -static-intel -s)
endif()

# It has no SYCL in it, so it loads anywhere and can drive an NVIDIA card on its own.
file(GLOB addon_sources CONFIGURE_DEPENDS
  native/binding/*.cpp native/runtime/*.cpp native/runtime/cuda/*.cpp)
add_library(safe_sycl MODULE ${addon_sources})
set_target_properties(safe_sycl PROPERTIES SUFFIX ".node")
target_include_directories(safe_sycl SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(safe_sycl PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(safe_sycl PRIVATE safe_numbers::safe_numbers Threads::Threads ${CMAKE_DL_LIBS})

add_library(sycl_backend MODULE native/runtime/sycl/backend.cpp native/runtime/sycl/stream.cpp)
target_compile_options(sycl_backend PRIVATE -fsycl)
target_link_options(sycl_backend PRIVATE -fsycl)
target_link_libraries(sycl_backend PRIVATE safe_numbers::safe_numbers ${CMAKE_DL_LIBS})

# The pack builder knows what is out of date, so it always runs.
add_custom_target(builtin_kernels ALL
  COMMAND "${SAFE_SYCL_NODE}" "${PROJECT_SOURCE_DIR}/dist/tools/build/builtin.js"
          "${PROJECT_BINARY_DIR}/kernels" "${SAFE_SYCL_OUT}/kernels"
  COMMENT "Checking the built-in kernels"
  USES_TERMINAL VERBATIM)
