cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES CXX)

if(LIBRARY_SOURCE)
  add_subdirectory("${LIBRARY_SOURCE}" safe_numbers)
else()
  find_package(safe_numbers 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE safe_numbers::safe_numbers)
