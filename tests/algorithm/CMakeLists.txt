falx_add_test(test_algorithms OPTIONS -O1 SOURCES
  transform.cpp find.cpp reduce.cpp scan.cpp filter.cpp sort.cpp merge.cpp
  iterators.cpp views.cpp buffers.cpp async.cpp host.cpp)
falx_add_test(test_algorithm_limits SOURCES limits.cpp)

# In a checked program the CPU device stages host memory as a GPU does.
falx_add_test(test_algorithm_staging SOURCES staging.cpp OPTIONS -O1 --falx-check)

falx_add_compile_fail_test(algorithm_refuses_view_iterator SOURCE refused.cpp DEFINE VIEW_ITERATOR
  MESSAGE "pass the view itself to the form in dpl::ranges")
falx_add_compile_fail_test(algorithm_refuses_function_pointer SOURCE refused.cpp DEFINE FUNCTION_POINTER
  MESSAGE "wrap the call in a lambda")
