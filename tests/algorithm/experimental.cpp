#include "fixture.hpp"

#include <oneapi/dpl/ranges>

#include <list>
#include <string>

namespace falx::test {
namespace {

namespace indexed = dpl::experimental::ranges;

ints on_host(sycl::buffer<int> data) {
  const auto host = indexed::views::host_all(data);
  return {host.begin(), host.end()};
}

TEST(ExperimentalRanges, PipelinesOverBuffers) {
  using namespace indexed::views;
  sycl::buffer<int> in(6);
  sycl::buffer<int> out(4);
  expect_same(indexed::copy(on_device(), iota(1), in), 6);
  const auto view = all_read(in, 1) | reverse | transform([factor = 10](int x) { return factor * x; }) | rotate(1);
  expect_same(indexed::copy(on_device(), view, all_write(out)), 4);
  expect_same(on_host(out), {50, 40, 30, 20});
  expect_same(indexed::transform_reduce(on_device(), out, fill(2, 3), 0), 240);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"5 elements", "index 2", "of 6"}, [&] { all(in, 2, 5); }));
}

TEST(ExperimentalRanges, ResultsAreIndices) {
  using namespace indexed::views;
  ints keys{3, 1, 3, 2};
  sycl::buffer<int> data(keys.begin(), keys.end());
  sycl::buffer<int> places(4);
  expect_same(indexed::find(on_device(), all(data) | drop(1), 2), 2);
  EXPECT_EQ(indexed::minmax_element(on_device(), data), (std::pair<std::ptrdiff_t, std::ptrdiff_t>(1, 2)));
  expect_same(indexed::search(on_device(), data, iota(2, 4) | reverse), 2);
  expect_same(indexed::copy_if(on_device(), data, places, below{3}), 2);
  indexed::copy(on_device(), iota(0, 4), places);
  indexed::stable_sort(on_device(), zip(all(data), all(places)), std::less<>{},
                       [](auto pair) { return std::get<0>(pair); });
  expect_same(on_host(places), {1, 3, 0, 2});
  expect_same(indexed::unique(on_device(), data), 3);
  using namespace indexed;
  expect_same(remove(on_device(), data, 3), 2);
}

TEST(ForLoop, ReductionsKeepTheirOrderAndInductionsEnd) {
  namespace ex = dpl::experimental;
  std::string text = "<";
  long sum = 1;
  int odd = 1;
  ex::for_loop_strided(dpl::execution::par, 2999, -1, -3, ex::reduction(text, "", std::plus<>{}),
                       ex::reduction_plus(sum), ex::induction(odd, 2),
                       [](int i, std::string& letters, long& total, int counted) {
                         letters += static_cast<char>('a' + (i % 26));
                         total += long{i} * counted;
                       });
  std::string expected = "<";
  long expected_sum = 1;
  for (int i = 2999, counted = 1; i > -1; i -= 3, counted += 2) {
    expected += static_cast<char>('a' + (i % 26));
    expected_sum += long{i} * counted;
  }
  EXPECT_EQ(text, expected);
  expect_same(sum, expected_sum);
  expect_same(odd, 2001);
}

TEST(ForLoop, StepsStayWithinAList) {
  std::list<int> values{1, 2, 3, 4};
  std::experimental::for_loop_strided(values.begin(), values.end(), 3, [](auto it) { *it = 0; });
  expect_same(as_ints(values.begin(), values.end()), {0, 2, 3, 0});
  std::experimental::for_loop(5, 2, [](int) { ADD_FAILURE(); });
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"stride is 0"}, [] { std::experimental::for_loop_strided(0, 2, 0, [](int) {}); }));
}

} // namespace
} // namespace falx::test
