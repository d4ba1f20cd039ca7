add_library(falx_installation STATIC installation.cpp process.cpp)
target_include_directories(falx_installation PUBLIC ../.. "${PROJECT_SOURCE_DIR}/include")
set(FALX_INSTALLED_CLANG "" CACHE STRING "For packages that hold clang in their own prefix: its path from there")
if(NOT FALX_INSTALLED_CLANG)
  set(FALX_INSTALLED_CLANG "${FALX_CLANG}")
endif()
target_compile_definitions(falx_installation PRIVATE FALX_CLANG="${FALX_INSTALLED_CLANG}"
                                                     FALX_BUILD_CXX="${CMAKE_CXX_COMPILER}")

add_executable(falx++ main.cpp command_line.cpp setup.cpp flags.cpp compile.cpp host_pass.cpp link.cpp messages.cpp
                      conventions.cpp module_scan.cpp cpu_kernels.cpp)
target_link_libraries(falx++ PRIVATE falx_installation)
target_compile_definitions(falx++ PRIVATE FALX_VERSION="${PROJECT_VERSION}")
set_target_properties(falx++ PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
falx_add_to_toolchain(falx++ bin)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx++)

# Their time goes in the tools that they start.
target_compile_options(falx_installation PUBLIC -O1)
