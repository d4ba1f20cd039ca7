// Calls that would fault on a GPU, and so must not compile.
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <ranges>
#include <span>

int twice(int x) { return 2 * x; }

int sum(std::span<int> values) {
  const auto& policy = dpl::execution::dpcpp_default;
#if defined(VIEW_FUNCTION)
  const auto view = values | std::views::transform(twice);
  return dpl::reduce(policy, dpl::make_direct_iterator(view.begin()), dpl::make_direct_iterator(view.end()));
#elif defined(MAP)
  const auto picked = dpl::make_permutation_iterator(values.data(), [](int row, int column) { return row + column; });
  return dpl::reduce(policy, picked, picked + 2);
#elif defined(FUNCTION_POINTER)
  return dpl::transform_reduce(policy, values.begin(), values.end(), 0, std::plus<>{}, twice);
#else
  return dpl::reduce(policy, values.begin(), values.end());
#endif
}
