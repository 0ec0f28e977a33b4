# What the addon needs when zig builds it.

# zig links for every system in one way, and refuses some of the flags that CMake would add.
set(CMAKE_CXX_CREATE_SHARED_MODULE
  "<CMAKE_CXX_COMPILER> <LANGUAGE_COMPILE_FLAGS> -shared -s <LINK_FLAGS> -o <TARGET> <OBJECTS>")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
target_compile_options(safe_sycl PRIVATE -g0)
# Reading libc++'s headers would be half the work of compiling most files.
target_precompile_headers(safe_sycl PRIVATE <algorithm> <array> <atomic> <chrono> <cmath>
  <condition_variable> <deque> <functional> <list> <map> <memory> <mutex> <numeric> <optional> <span>
  <string> <thread> <unordered_map> <variant> <vector>)

# Left alone, zig takes some math functions from its own support library, some from MinGW and the rest
# from the system, and several of those miss the accuracy that docs/errors.md promises. So every
# target gets musl's, compiled from the sources that come with zig. What is tested on one system then
# holds for the others. zig has sin, cos and tan only as its own translation of musl's.
enable_language(C)
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH zig_programs)
set(musl "${zig_programs}/../lib/zig/libc/musl")
set(functions acos acosh asin asinh atan atan2 atanh cbrt cosh erf exp exp2 expm1 fdim fmod hypot
  ilogb ldexp lgamma log log10 log1p log2 logb nextafter pow remainder remquo scalbn sinh tanh tgamma
  __expo2 __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow)
list(TRANSFORM functions APPEND f OUTPUT_VARIABLE float_functions)
set(sources ${functions} ${float_functions} lgamma_r lgammaf_r signgam __cos __cosdf __sin
  __sindf exp_data exp2f_data log_data logf_data log2_data log2f_data pow_data powf_data)
list(TRANSFORM sources REPLACE ".+" "${musl}/src/math/\\0.c")

add_library(musl_math OBJECT ${sources})
set_target_properties(musl_math PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(musl_math PRIVATE
  "${CMAKE_CURRENT_LIST_DIR}/musl" "${musl}/src/internal" "${musl}/arch/generic")
# The definition keeps MinGW's headers from giving some of the functions bodies of their own.
target_compile_options(musl_math PRIVATE -g0 -w -ffp-contract=off -fno-builtin -D__CRT__NO_INLINE
  "SHELL:-include features.h")
target_sources(safe_sycl PRIVATE $<TARGET_OBJECTS:musl_math>)

if(WIN32)
  # Lists the functions of Node-API for windows_imports.cpp.
  find_file(definitions node_api.def PATHS ${CMAKE_JS_INC} PATH_SUFFIXES ../def REQUIRED)
  file(STRINGS "${definitions}" imports REGEX "^(napi|node_api)_")
  list(TRANSFORM imports REPLACE ".+" "SAFE_SYCL_IMPORT(\\0)\n")
  list(JOIN imports "" imports)
  file(CONFIGURE OUTPUT generated/node_api_functions.inc CONTENT "${imports}")
  target_include_directories(safe_sycl PRIVATE "${PROJECT_BINARY_DIR}/generated")
  target_compile_definitions(safe_sycl PRIVATE BUILDING_NODE_EXTENSION)
endif()
