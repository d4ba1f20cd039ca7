file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
falx_add_pass_plugin(cpu STAGES host SOURCES ${sources})
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx_pass_cpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
