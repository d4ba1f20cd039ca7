#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <falx/views.hpp>

#include <span>

int main() {
  sycl::queue queue;
  const auto policy = dpl::execution::make_device_policy(queue);
  const std::span x(sycl::malloc_device<float>(1000, queue), 1000);
  const std::span y(sycl::malloc_device<float>(1000, queue), 1000);
  dpl::ranges::fill(policy, x, 2.0F);
  std::fill(policy, y.begin(), y.end(), 3.0F);

  auto products = falx::views::zip(x, y) | std::views::transform([](auto pair) {
                    auto [a, b] = pair;
                    return a * b;
                  });
  const float dot = dpl::ranges::reduce(policy, products, 0.0F); // one kernel, no copy

  sycl::free(x.data(), queue);
  sycl::free(y.data(), queue);
  return dot == 6000.0F ? 0 : 1;
}
