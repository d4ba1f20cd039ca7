falx_add_test(items SOURCES index_space.cpp items.cpp)
