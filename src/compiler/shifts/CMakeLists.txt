falx_add_pass_plugin(shifts STAGES host SOURCES plugin.cpp)
