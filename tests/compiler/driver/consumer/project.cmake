# The CMakeLists.txt of a user's project. It fetches Falx from FALX_URL, or else finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(FALX_URL)
  include(FetchContent)
  FetchContent_Declare(Falx GIT_REPOSITORY "${FALX_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Falx)
else()
  find_package(Falx 0.1 REQUIRED COMPONENTS mpi)
  add_executable(mpi_version mpi_version.cpp)
  target_link_libraries(mpi_version Falx::mpi)
  add_sycl_to_target(TARGET mpi_version)
endif()

find_package(OpenMP REQUIRED)

add_executable(squares squares.cpp)
target_link_libraries(squares OpenMP::OpenMP_CXX)
add_sycl_to_target(TARGET squares)
