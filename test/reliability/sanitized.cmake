# Turns the project's build into that of sanitizer.test.js. CMake reads this file just after project().
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -D_GLIBCXX_ASSERTIONS")

# The sanitizers' runtime is not linked, because the test preloads it.
# The vptr check needs type information for V8's shared pointers, and V8 is built without it.
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize=vptr)
if(EVERY_CHECK)
  add_compile_options(-gline-tables-only)
else()
  # These checks, of pointers and of the stack, would more than double the time to compile.
  add_compile_options(-fno-sanitize=null,alignment,pointer-overflow,function,object-size
    -fno-sanitize-address-use-after-scope "SHELL:-mllvm -asan-stack=0"
    -fsanitize-address-outline-instrumentation)
endif()

function(adjust_addon)
  # Reading these headers would be most of the work of compiling each file.
  target_precompile_headers(safe_sycl PRIVATE
    <algorithm> <atomic> <functional> <memory> <mutex> <unordered_map> <napi.h>
    "${PROJECT_SOURCE_DIR}/native/runtime/job.hpp")
  target_compile_options(safe_sycl PRIVATE -fpch-instantiate-templates)
  # The symbols are kept, so that a sanitizer's report names functions. The sanitizer sees
  # `new` and `delete` only in the system's libstdc++.
  get_target_property(options safe_sycl LINK_OPTIONS)
  list(REMOVE_ITEM options -s -static-libstdc++)
  set_target_properties(safe_sycl PROPERTIES LINK_OPTIONS "${options}")
endfunction()
cmake_language(DEFER CALL adjust_addon)
