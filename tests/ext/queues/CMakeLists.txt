falx_add_test(queue_extensions SOURCES commands.cpp async_alloc.cpp graph.cpp graph_algorithms.cpp root_group.cpp)
