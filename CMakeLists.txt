cmake_minimum_required(VERSION 3.25)
project(Falx VERSION 0.2.0 DESCRIPTION "SYCL 2020 for stock compilers, on CPUs and NVIDIA GPUs" LANGUAGES CXX)

option(FALX_BUILD_TESTS "Build the tests and examples, and offer the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FALX_WITH_LLVM "Build the GPU tools and the compiler passes, where clang 22 and LLVM 22 are installed" ON)
option(FALX_WERROR "Treat warnings in Falx's own libraries and tools as errors" OFF)
set(FALX_SANITIZER "" CACHE STRING "Build libfalx and the tests with -fsanitize=<this>")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release) # for this directory alone
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)
if(FALX_WERROR)
  # GCC 12 reports an overlap in std::string's own operator+.
  add_compile_options(-Werror $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endif()

include(cmake/toolchain.cmake)
include(cmake/headers.cmake)
add_subdirectory(src)
include(cmake/add_sycl_to_target.cmake)
include(cmake/dpcpp.cmake)
include(cmake/clang_tools.cmake)
include(cmake/install.cmake)

if(FALX_BUILD_TESTS)
  enable_testing()
  include(cmake/programs.cmake)
  add_subdirectory(tests)

  file(GLOB examples CONFIGURE_DEPENDS examples/*.cpp)
  foreach(example IN LISTS examples)
    falx_add_example("${example}")
  endforeach()

  add_custom_target(falx_benchmarks)
  falx_add_subdirectories("${PROJECT_SOURCE_DIR}/benchmarks")
endif()
