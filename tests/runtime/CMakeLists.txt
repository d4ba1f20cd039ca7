falx_add_test(runtime SOURCES device_filter.cpp graph.cpp memory.cpp transfer.cpp OPTIONS "-I${PROJECT_SOURCE_DIR}/src")
