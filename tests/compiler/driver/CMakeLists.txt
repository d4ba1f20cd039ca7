# Kernels across files and libraries, and what they may use of the C and C++ libraries.
set(options ${falx_test_flags})
falx_add_spirv(driver_files options)
falx_add_library(driver_external SOURCES external.cpp OPTIONS ${options})
falx_add_test(driver_files SEPARATE SOURCES files_test.cpp other_file.cpp LIBRARIES driver_external)
# The same objects with no device link across files, as another linker leaves them: the GPU's driver links them.
falx_add_program(driver_files_unlinked OPTIONS ${falx_test_flags} --falx-targets=cpu
  OBJECTS "${CMAKE_CURRENT_BINARY_DIR}/driver_files.files_test.cpp.o" "${CMAKE_CURRENT_BINARY_DIR}/driver_files.other_file.cpp.o"
  LIBRARIES driver_external GTest::gtest_main GTest::gtest)
add_dependencies(driver_files_unlinked driver_files)
falx_run_on_devices(driver_files_unlinked)
falx_add_test(driver_passes SOURCES passes_test.cpp OPTIONS -w) # it draws a warning on purpose
falx_add_test(driver_device_only SEPARATE SOURCES device_only_test.cpp device_only_other.cpp OPTIONS -w) # g++ warns
falx_add_test(driver_shim SOURCES shim_test.cpp local_rows_test.cpp lockstep_test.cpp versions_test.cpp)

# conda-forge's clang has no plugin for GNU ld, and a configuration that names its own C library.
file(GLOB conda_configuration "${llvm_bindir}/*-conda-*-clang++.cfg")
set(lto_linker bfd)
set(library_flags "")
if(conda_configuration)
  set(lto_linker lld)
  set(library_flags "--config=${conda_configuration}" "--gcc-toolchain=${llvm_bindir}/..")
endif()

# These try the toolchain with compilers of their own choice, so FALX_TEST_CXX means nothing to them.
add_executable(driver_commands commands_test.cpp device_link_test.cpp frontend_test.cpp cpu_pass_test.cpp gpu_speed_test.cpp
                               conventions_test.cpp cpu_kernels_test.cpp)
target_link_libraries(driver_commands PRIVATE falx_installation GTest::gmock_main)
target_compile_definitions(driver_commands PRIVATE FALX_PREFIX="${FALX_PREFIX}" FALX_LTO_LINKER="-fuse-ld=${lto_linker}"
                                                   FALX_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files")
set_target_properties(driver_commands PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY "${FALX_PROGRAMS}")
target_compile_options(driver_commands PRIVATE -O0)
add_dependencies(driver_commands falx_toolchain)
add_test(NAME driver_commands COMMAND driver_commands)
set_tests_properties(driver_commands PROPERTIES LABELS toolchain)

set(other_clang "${cache_home}/falx/clang-23/bin/clang++-23") # from scripts/setup
if(EXISTS "${other_clang}" AND NOT FALX_SANITIZER)
  add_test(NAME other_clang COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/other_clang" "${FALX_PREFIX}/bin/falx++"
                                    "--falx-cxx=${other_clang}" ${library_flags}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/examples")
  set_tests_properties(other_clang PROPERTIES LABELS toolchain)
endif()

if(NOT FALX_SANITIZER)
  set(routes tarball fetch_content)
  if(NOT conda_configuration AND EXISTS /etc/debian_version)
    list(APPEND routes deb)
  endif()
  foreach(route IN LISTS routes)
    add_test(NAME ship_${route} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/ship" ${route} "${FALX_PREFIX}")
    set_tests_properties(ship_${route} PROPERTIES LABELS toolchain TIMEOUT 900 COST 100)
  endforeach()
endif()
