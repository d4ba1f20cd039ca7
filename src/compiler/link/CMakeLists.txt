file(GLOB sources CONFIGURE_DEPENDS *.cpp nvptx/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(falx_link STATIC ${sources})
target_link_libraries(falx_link PUBLIC falx_pairing)
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx_link PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(falx-device-link main.cpp)
target_link_libraries(falx-device-link PRIVATE falx_link)
falx_add_to_toolchain(falx-device-link lib/falx)

# The shim is what kernels need of the C and C++ libraries beyond libdevice.
set(formulas "${PROJECT_SOURCE_DIR}/include/falx/ext/complex")
add_custom_command(OUTPUT complex.bc
  COMMAND "${FALX_CLANG}" @compile_flags.txt -O2 -c -emit-llvm complex.cpp -o "${CMAKE_CURRENT_BINARY_DIR}/complex.bc"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/nvptx/shim/complex"
  DEPENDS nvptx/shim/complex/complex.cpp nvptx/shim/complex/compile_flags.txt "${formulas}/arithmetic.hpp"
          "${formulas}/elementary.hpp" VERBATIM)
set(parts complex.bc)
foreach(part failures integers real strings)
  add_custom_command(OUTPUT ${part}.bc
    COMMAND "${FALX_CLANG}" "@${CMAKE_CURRENT_SOURCE_DIR}/nvptx/shim/compile_flags.txt" -O2 -c -emit-llvm
            "${CMAKE_CURRENT_SOURCE_DIR}/nvptx/shim/${part}.cpp" -o ${part}.bc
    DEPENDS nvptx/shim/${part}.cpp nvptx/shim/compile_flags.txt VERBATIM)
  list(APPEND parts ${part}.bc)
endforeach()
set(shim "${FALX_PREFIX}/lib/falx/shim.bc")
add_custom_command(OUTPUT "${shim}" COMMAND "${llvm_bindir}/llvm-link" ${parts} -o "${shim}" DEPENDS ${parts} VERBATIM)
add_custom_target(falx_shim DEPENDS "${shim}")
add_dependencies(falx_toolchain falx_shim)
install(FILES "${shim}" DESTINATION lib/falx COMPONENT falx)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx-device-link falx_shim "${shim}")
