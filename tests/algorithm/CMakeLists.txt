falx_add_test(test_algorithms OPTIONS -O1 SOURCES
  transform.cpp find.cpp reduce.cpp scan.cpp filter.cpp sort.cpp merge.cpp
  iterators.cpp views.cpp buffers.cpp async.cpp host.cpp experimental.cpp)
falx_add_test(test_algorithm_limits SOURCES limits.cpp)
if(TEST test_algorithm_limits.opencl) # that one takes a driver for CPUs some minutes
  set_property(TEST test_algorithm_limits.opencl APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-*ReduceBySegmentOf2To31Items)
endif()
falx_add_test(test_random SOURCES random.cpp OPTIONS -O1)

# In a checked program the CPU device stages host memory as a GPU does.
falx_add_test(test_algorithm_staging SOURCES staging.cpp view_iterators.cpp OPTIONS -O1 --falx-check)

falx_add_compile_fail_test(algorithm_refuses_view_function SOURCE refused.cpp DEFINE VIEW_FUNCTION
  MESSAGE "the function of this view cannot go to a device")
falx_add_compile_fail_test(algorithm_refuses_map SOURCE refused.cpp DEFINE MAP
  MESSAGE "an iterator over indices, or a function of one index")
falx_add_compile_fail_test(algorithm_refuses_function_pointer SOURCE refused.cpp DEFINE FUNCTION_POINTER
  MESSAGE "wrap the call in a lambda")
