falx_add_pass_plugin(check STAGES host SOURCES plugin.cpp accesses.cpp barriers.cpp)
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx_pass_check PROPERTIES UNITY_BUILD ON)
