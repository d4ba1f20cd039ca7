// Calls that would fault on a GPU, and so must not compile.
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <ranges>
#include <span>

int twice(int x) { return 2 * x; }

int sum(std::span<int> values) {
  const auto& policy = dpl::execution::dpcpp_default;
#if defined(VIEW_ITERATOR)
  const auto view = values | std::views::transform([](int x) { return 2 * x; });
  return dpl::reduce(policy, dpl::make_direct_iterator(view.begin()), dpl::make_direct_iterator(view.end()));
#elif defined(FUNCTION_POINTER)
  return dpl::transform_reduce(policy, values.begin(), values.end(), 0, std::plus<>{}, twice);
#else
  return dpl::reduce(policy, values.begin(), values.end());
#endif
}
