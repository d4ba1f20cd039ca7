# find_package(AdaptiveCpp), answered by Falx. It gives add_sycl_to_target and the library AdaptiveCpp::acpp-rt.
include(CMakeFindDependencyMacro)
find_dependency(Falx CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../Falx" NO_DEFAULT_PATH)

set(ACPP_TARGETS "$ENV{ACPP_TARGETS}" CACHE STRING "As AdaptiveCpp's --acpp-targets, such as omp or cuda:sm_90")
if(ACPP_TARGETS)
  string(REPLACE ";" "," falx_acpp_targets "${ACPP_TARGETS}")
  set_property(GLOBAL PROPERTY FALX_PACKAGE_OPTIONS "--acpp-targets=${falx_acpp_targets}")
endif()

foreach(falx_library acpp-rt acpp-common)
  if(NOT TARGET AdaptiveCpp::${falx_library})
    add_library(AdaptiveCpp::${falx_library} INTERFACE IMPORTED)
    target_link_libraries(AdaptiveCpp::${falx_library} INTERFACE Falx::falx)
  endif()
endforeach()
