// Sums a list of sales by product and finds the best seller, without moving the list off the device.
#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <falx/views.hpp>

#include <cstdio>
#include <ranges>
#include <span>

int main() {
  constexpr int sales = 100000;
  constexpr int kinds = 50;
  sycl::queue queue;
  const auto policy = dpl::execution::make_device_policy(queue);

  int* const memory = sycl::malloc_device<int>(2 * sales + 2 * kinds, queue);
  const std::span<int> product(memory, sales);
  const std::span<int> amount(product.data() + sales, sales);
  const std::span<int> name(amount.data() + sales, kinds);
  const std::span<int> total(name.data() + kinds, kinds);

  // One kernel fills both columns.
  dpl::ranges::transform(policy, std::views::iota(0, sales), falx::views::zip(product, amount), [](int i) {
    const int kind = i * 7 % kinds;
    return std::tuple(kind, kind == 13 ? 5 : 1 + i % 3);
  });

  dpl::sort_by_key(policy, product.begin(), product.end(), amount.begin());
  dpl::reduce_by_segment(policy, product.begin(), product.end(), amount.begin(), name.begin(), total.begin());

  // Tuples compare by their first element first.
  const auto [best_total, best_name] = dpl::ranges::max(policy, falx::views::zip(total, name));
  std::printf("product %d sold %d\n", best_name, best_total);

  sycl::free(memory, queue);
  return best_name == 13 && best_total == 5 * sales / kinds ? 0 : 1;
}
