falx_add_test(test_reduction SOURCES interface.cpp numerics.cpp shared_results.cpp)
# These kernels have many variables each and are slow to optimise.
falx_add_test(test_reduction_model SOURCES combinations.cpp gpu_strategies.cpp OPTIONS -O1)

function(add_reduction_misuse mistake message)
  string(TOLOWER ${mistake} name)
  falx_add_compile_fail_test(reduction_${name} SOURCE misuse.cpp DEFINE ${mistake} MESSAGE "${message}")
endfunction()

add_reduction_misuse(OPERATOR_OF_ONE_OPERAND "signature T operator")
add_reduction_misuse(FUNCTION_POINTER "not a function pointer")
add_reduction_misuse(DYNAMIC_SPAN "needs a fixed size")
add_reduction_misuse(NO_IDENTITY "needs an identity")
add_reduction_misuse(MISSING_REDUCER "one reducer for each reduction")
add_reduction_misuse(NOT_A_REDUCTION "takes results of sycl::reduction")
