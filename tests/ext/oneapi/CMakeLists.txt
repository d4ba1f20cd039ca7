falx_add_test(test_oneapi_extensions SOURCES functions.cpp local_memory.cpp objects.cpp queries.cpp)
