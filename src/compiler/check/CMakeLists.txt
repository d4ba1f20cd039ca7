falx_add_pass_plugin(check STAGES host SOURCES plugin.cpp)
