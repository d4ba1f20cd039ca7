# find_package(IntelSYCL), answered by Falx with DPC++'s conventions. It gives add_sycl_to_target, the library
# IntelSYCL::SYCL_CXX and the SYCL_ variables.
include(CMakeFindDependencyMacro)
find_dependency(Falx CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../Falx" NO_DEFAULT_PATH)
set_property(GLOBAL PROPERTY FALX_PACKAGE_OPTIONS --falx-dpcpp -fsycl)

set(SYCL_COMPILER "${Falx_PREFIX}/bin/falx-dpc++")
set(SYCL_IMPLEMENTATION_ID Falx)
set(SYCL_LANGUAGE_VERSION 202012)
set(SYCL_INCLUDE_DIR "${Falx_PREFIX}/include")
set(SYCL_INCLUDE_SYCL_DIR "${Falx_PREFIX}/include/sycl")
set(SYCL_LIBRARY_DIR "${Falx_PREFIX}/lib")
set(SYCL_LIBRARY "${Falx_PREFIX}/lib/libsycl.so")
set(SYCL_FLAGS -fsycl)
set(SYCL_CXX_FLAGS -fsycl)
set(SYCL_LINK_FLAGS -fsycl)

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  target_link_libraries(IntelSYCL::SYCL_CXX INTERFACE Falx::falx)
  if(CMAKE_CXX_COMPILER MATCHES "falx[^/]*$")
    target_compile_options(IntelSYCL::SYCL_CXX INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:--falx-dpcpp;-fsycl>")
  elseif(NOT IntelSYCL_FIND_QUIETLY)
    message(STATUS "IntelSYCL is Falx: a target gets GPU code through add_sycl_to_target, "
                   "or with CMAKE_CXX_COMPILER=${SYCL_COMPILER}")
  endif()
endif()
