// The algorithms whose work-groups run in rounds, since they must not wait for each other.
#include "support/support.hpp"

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <algorithm>
#include <numeric>
#include <random>

namespace falx::test {
namespace {

std::vector<unsigned> random_numbers(std::size_t count) {
  std::vector<unsigned> numbers(count);
  std::ranges::generate(numbers, std::minstd_rand(1));
  return numbers;
}

TEST(Rounds, ScanWithEachNumberOfLevels) {
  sycl::queue queue = make_queue();
  for (const std::size_t count : {100U, 50'000U, 1'000'003U, 15'000'001U}) {
    std::vector<unsigned> numbers = random_numbers(count);
    const device_array<unsigned> data(queue, numbers);
    oneapi::dpl::inclusive_scan(oneapi::dpl::execution::make_device_policy(queue), data.begin(), data.end(),
                                data.begin());
    std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
    EXPECT_TRUE(data.read() == numbers) << count;
  }
}

TEST(Rounds, RadixSort) {
  sycl::queue queue = make_queue();
  std::vector<unsigned> numbers = random_numbers(100'003);
  const device_array<unsigned> data(queue, numbers);
  oneapi::dpl::sort(oneapi::dpl::execution::make_device_policy(queue), data.begin(), data.end());
  std::ranges::sort(numbers);
  EXPECT_TRUE(data.read() == numbers);
}

} // namespace
} // namespace falx::test
