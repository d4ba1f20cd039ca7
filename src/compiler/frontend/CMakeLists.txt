add_library(falx_pairing STATIC pairing.cpp)
target_include_directories(falx_pairing PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(falx_pairing PUBLIC falx_llvm)
set_target_properties(falx_pairing PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/pairing.cpp$")
# Clang's own symbols come from the compiler that loads it.
add_library(falx_frontend MODULE ${sources})
target_link_libraries(falx_frontend PRIVATE falx_pairing)
# GCC 12 finds null pointers in clang's lazy pointers that are not there.
target_compile_options(falx_frontend PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
# One unit parses clang's headers once, which is most of the time.
set_target_properties(falx_frontend PROPERTIES PREFIX "" OUTPUT_NAME frontend UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
falx_add_to_toolchain(falx_frontend lib/falx)
set_property(GLOBAL APPEND PROPERTY FALX_COMPILER_PARTS falx_frontend)
