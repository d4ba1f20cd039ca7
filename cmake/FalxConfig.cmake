# find_package(Falx) gives the library Falx::falx and the function add_sycl_to_target.
include("${CMAKE_CURRENT_LIST_DIR}/FalxTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_sycl_to_target.cmake")
get_filename_component(Falx_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY FALX_PREFIX "${Falx_PREFIX}")
