# The header-only library alone, for add_subdirectory, or for install and find_package.
cmake_minimum_required(VERSION 3.20)
project(safe_numbers VERSION 0.1.0 LANGUAGES NONE)

add_library(safe_numbers INTERFACE)
add_library(safe_numbers::safe_numbers ALIAS safe_numbers)
target_compile_features(safe_numbers INTERFACE cxx_std_20)
target_include_directories(safe_numbers INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:include>")

# A project that adds this folder should not find our headers in its own installation.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(CMakePackageConfigHelpers)
  set(package_dir share/cmake/safe_numbers)
  set(version_file "${CMAKE_CURRENT_BINARY_DIR}/safe_numbers-config-version.cmake")
  write_basic_package_version_file("${version_file}"
    COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

  install(DIRECTORY include/ DESTINATION include)
  install(FILES gdb/safe_numbers_printers.py DESTINATION share/safe_numbers)
  install(TARGETS safe_numbers EXPORT safe_numbers)
  install(EXPORT safe_numbers NAMESPACE safe_numbers:: FILE safe_numbers-config.cmake
    DESTINATION "${package_dir}")
  install(FILES "${version_file}" DESTINATION "${package_dir}")
endif()
