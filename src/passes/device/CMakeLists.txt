add_executable(falx-device-link main.cpp libraries.cpp symbols.cpp private_variables.cpp check.cpp codegen.cpp
                                device_globals.cpp formats.cpp images.cpp)
target_include_directories(falx-device-link PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(falx-device-link PRIVATE falx_llvm)
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx-device-link PROPERTIES UNITY_BUILD ON)
falx_add_to_toolchain(falx-device-link lib/falx)

set(shim "${FALX_PREFIX}/lib/falx/shim.bc")
add_custom_command(OUTPUT "${shim}"
  COMMAND "${FALX_CLANG}" --target=nvptx64-nvidia-cuda -march=sm_70 -nogpulib -nostdinc -std=c++20 -O2 -fno-builtin
          -fno-exceptions -Wall -Wextra -Wno-unknown-cuda-version -c -emit-llvm "${CMAKE_CURRENT_SOURCE_DIR}/shim/shim.cpp"
          -o "${shim}"
  DEPENDS shim/shim.cpp shim/complex.hpp shim/failures.hpp shim/strings.hpp COMMENT "Building the GPU shim" VERBATIM)
add_custom_target(falx_shim DEPENDS "${shim}")
add_dependencies(falx_toolchain falx_shim)
install(FILES "${shim}" DESTINATION lib/falx COMPONENT falx)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx-device-link falx_shim "${shim}")
