falx_add_test(test_gpu_patterns SOURCES scan.cpp compact.cpp merge.cpp set_operation.cpp radix_sort.cpp)
