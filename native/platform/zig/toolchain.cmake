# Has CMake cross-compile with zig. scripts/cross-build.js gives the program, the target and the
# system's name.
set(SAFE_SYCL_ZIG ON)

# CMake is told what it would otherwise learn by linking trial programs, since zig would compile its
# C++ library once more for those.
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_ID Clang)
  set(CMAKE_${language}_COMPILER_VERSION 20)
  set(CMAKE_${language}_COMPILER_FRONTEND_VARIANT GNU)
  set(CMAKE_${language}_COMPILER_ID_RUN ON)
  set(CMAKE_${language}_COMPILER_FORCED ON)
  set(CMAKE_${language}_STANDARD_COMPUTED_DEFAULT 17)
  set(CMAKE_${language}_EXTENSIONS_COMPUTED_DEFAULT ON)
endforeach()
set(CMAKE_CXX_COMPILE_FEATURES cxx_std_20)
set(CMAKE_C_COMPILER_ARG1 cc)
set(CMAKE_CXX_COMPILER_ARG1 c++)

# CMake insists on this tool for macOS, though only an install would run it.
set(CMAKE_INSTALL_NAME_TOOL unused)
