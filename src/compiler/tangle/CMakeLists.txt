falx_add_pass_plugin(tangle STAGES host device SOURCES plugin.cpp callers.cpp convergence.cpp)
# One unit parses LLVM's headers once, which is most of the time.
set_target_properties(falx_pass_tangle PROPERTIES UNITY_BUILD ON)
