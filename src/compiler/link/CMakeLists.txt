file(GLOB sources CONFIGURE_DEPENDS *.cpp nvptx/*.cpp nvptx/versions/*.cpp spirv/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(falx_link STATIC ${sources})
target_link_libraries(falx_link PUBLIC falx_pairing)
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx_link PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(falx-device-link main.cpp)
target_link_libraries(falx-device-link PRIVATE falx_link)
falx_add_to_toolchain(falx-device-link lib/falx)

# A target's shim is what kernels need of the C and C++ libraries beyond mathematics.
file(GLOB shim_inputs CONFIGURE_DEPENDS shim/* */shim/* "${PROJECT_SOURCE_DIR}/include/falx/ext/complex/*"
                                        "${PROJECT_SOURCE_DIR}/include/falx/target/*/math.hpp")

# Compiles each source with the flags in the file `flags`, and appends the bitcode to the list `parts`.
function(falx_compile_shim flags)
  foreach(source IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${flags}_${source}" name)
    set(part "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
    add_custom_command(OUTPUT "${part}"
      COMMAND "${FALX_CLANG}" @${flags} "-I${PROJECT_SOURCE_DIR}/include" -I../.. -O2 -c -emit-llvm ${source}
              -o "${part}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" DEPENDS ${shim_inputs} VERBATIM)
    list(APPEND parts "${part}")
  endforeach()
  set(parts "${parts}" PARENT_SCOPE)
endfunction()

# Makes lib/falx/<name>.bc of the list `parts`, and empties that.
function(falx_link_shim name)
  set(shim "${FALX_PREFIX}/lib/falx/${name}.bc")
  add_custom_command(OUTPUT "${shim}" COMMAND "${llvm_bindir}/llvm-link" ${parts} -o "${shim}" DEPENDS ${parts} VERBATIM)
  add_custom_target(falx_${name} DEPENDS "${shim}")
  add_dependencies(falx_toolchain falx_${name})
  install(FILES "${shim}" DESTINATION lib/falx COMPONENT falx)
  set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx_${name} "${shim}")
  set(parts "" PARENT_SCOPE)
endfunction()

falx_compile_shim(nvptx/shim/complex_flags.txt shim/complex.cpp)
falx_compile_shim(nvptx/shim/compile_flags.txt shim/failures.cpp shim/integers.cpp shim/strings.cpp
                  nvptx/shim/output.cpp nvptx/shim/real.cpp)
falx_link_shim(shim)
falx_compile_shim(spirv/shim/compile_flags.txt shim/complex.cpp spirv/shim/library.cpp)
falx_link_shim(spirv_shim)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx-device-link)
