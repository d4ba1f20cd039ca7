# Finds LLVM, and defines how the parts of the toolchain are built. The build tree has the installed layout.

set(FALX_PREFIX "${PROJECT_BINARY_DIR}")
set_property(GLOBAL PROPERTY FALX_PREFIX "${FALX_PREFIX}")
file(MAKE_DIRECTORY "${FALX_PREFIX}/lib/falx")

add_custom_target(falx_toolchain ALL)

function(falx_is_llvm_22 result llvm_config)
  execute_process(COMMAND "${llvm_config}" --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^22\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(FALX_CLANG "")
if(FALX_WITH_LLVM)
  find_program(FALX_LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR VALIDATOR falx_is_llvm_22
               DOC "llvm-config of LLVM 22")
endif()
if(FALX_WITH_LLVM AND FALX_LLVM_CONFIG)
  foreach(query bindir includedir libfiles)
    execute_process(COMMAND "${FALX_LLVM_CONFIG}" --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endforeach()
  if(EXISTS "${llvm_bindir}/clang++" AND EXISTS "${llvm_includedir}/llvm/IR/Module.h"
     AND EXISTS "${llvm_includedir}/clang/Sema/Sema.h")
    set(FALX_CLANG "${llvm_bindir}/clang++")
    add_library(falx_llvm INTERFACE IMPORTED)
    target_include_directories(falx_llvm SYSTEM INTERFACE "${llvm_includedir}")
    target_link_libraries(falx_llvm INTERFACE "${llvm_libfiles}")
    # The time goes in libLLVM, so optimising its callers further would only slow the build.
    target_compile_options(falx_llvm INTERFACE -O1)
  endif()
endif()
if(FALX_CLANG)
  message(STATUS "Falx: GPU code and compiler passes with ${FALX_CLANG}")
else()
  message(STATUS "Falx: CPU device only (GPUs and the compiler passes need clang-22, libclang-22-dev and llvm-22-dev)")
endif()

# Builds `target` into `folder` of the prefix, as a part of falx_toolchain, and installs it there.
function(falx_add_to_toolchain target folder)
  # A generator expression keeps multi-configuration generators from adding a folder.
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${FALX_PREFIX}/${folder}>"
    LIBRARY_OUTPUT_DIRECTORY "$<1:${FALX_PREFIX}/${folder}>"
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(falx_toolchain ${target})
  install(TARGETS ${target} ${ARGN} DESTINATION "${folder}" COMPONENT falx)
endfunction()

# Makes `link`, a path in the prefix, another name of `file` in the same folder.
function(falx_add_link link file)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY "${FALX_PREFIX}/${folder}")
  file(CREATE_LINK "${file}" "${FALX_PREFIX}/${link}" SYMBOLIC)
  install(FILES "${FALX_PREFIX}/${link}" DESTINATION "${folder}" COMPONENT falx)
endfunction()

# falx_add_pass_plugin(name STAGES host|device... SOURCES file...)
#
# Builds an LLVM pass plugin as lib/falx/passes/<stages>/<name>.so. falx++ loads it into the optimiser of each of its
# stages at every -O level, and defines FALX_DETAIL_PASS_<NAME>=1 in both passes. The device stage sees one file's GPU
# code, linked with the shim and libdevice, and always runs the -O3 pipeline.
function(falx_add_pass_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "STAGES;SOURCES")
  list(SORT arg_STAGES)
  list(JOIN arg_STAGES "-" stages)
  set(target falx_pass_${name})
  add_library(${target} MODULE ${arg_SOURCES})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${target} PRIVATE falx_llvm)
  if(FALX_BUILD_TESTS)
    target_compile_options(${target} PRIVATE -UNDEBUG)
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  falx_add_to_toolchain(${target} "lib/falx/passes/${stages}")
  set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS ${target})
endfunction()

# Adds every folder below `root`, at any depth, that has a CMakeLists.txt.
function(falx_add_subdirectories root)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${root}/CMakeLists.txt")
  list(REMOVE_ITEM lists "${root}/CMakeLists.txt")
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
