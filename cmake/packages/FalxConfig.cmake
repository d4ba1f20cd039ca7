# find_package(Falx) gives the library Falx::falx and the function add_sycl_to_target.
# With COMPONENTS mpi it also gives Falx::mpi.
include("${CMAKE_CURRENT_LIST_DIR}/FalxTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_sycl_to_target.cmake")
get_filename_component(Falx_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY FALX_PREFIX "${Falx_PREFIX}")

foreach(falx_component IN LISTS Falx_FIND_COMPONENTS)
  if(falx_component STREQUAL "mpi")
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
    set(Falx_mpi_FOUND ${MPI_CXX_FOUND})
  endif()
  if(Falx_FIND_REQUIRED_${falx_component} AND NOT Falx_${falx_component}_FOUND)
    set(Falx_FOUND OFF)
    set(Falx_NOT_FOUND_MESSAGE
        "The component '${falx_component}' is missing. Falx has one component, mpi, which needs libopenmpi-dev.")
  endif()
endforeach()

if(Falx_mpi_FOUND AND NOT TARGET Falx::mpi)
  add_library(Falx::mpi INTERFACE IMPORTED)
  target_link_libraries(Falx::mpi INTERFACE Falx::falx MPI::MPI_CXX)
endif()
