// Each macro selects a mistake that must not compile.
#include <sycl/sycl.hpp>

int add(int x, int y) { return x + y; }

void misuse(sycl::queue& queue, int* variable) {
  namespace oneapi = sycl::ext::oneapi::experimental;
#if defined(OPERATOR_OF_ONE_OPERAND)
  sycl::reduction(variable, [](int x) { return x; });
#elif defined(FUNCTION_POINTER)
  sycl::reduction(variable, add);
#elif defined(DYNAMIC_SPAN)
  sycl::reduction(sycl::span<int>(variable, 4), sycl::plus<>{});
#elif defined(NO_IDENTITY)
  sycl::reduction(variable, [](int x, int y) { return x + y; }, oneapi::properties(oneapi::initialize_to_identity));
#elif defined(MISSING_REDUCER)
  queue.parallel_for(4, sycl::reduction(variable, sycl::plus<>{}), [](sycl::id<1>) {});
#elif defined(NOT_A_REDUCTION)
  queue.parallel_for(4, variable, [](sycl::id<1>, auto&) {});
#else
  queue.parallel_for(4, sycl::reduction(variable, sycl::plus<>{}, oneapi::properties{}), [](sycl::id<1>, auto&) {});
#endif
}
