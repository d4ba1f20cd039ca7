#include "fixture.hpp"

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/async>
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include <random>

namespace {

TEST(CommandGraph, ReplaysReductionsAndAsynchronousAlgorithms) {
  sycl::queue queue = make_queue();
  const auto policy = dpl::execution::make_device_policy(queue);
  constexpr std::size_t count = 100'003;
  device_array<unsigned> values(queue, count);
  const device_array<unsigned> sums(queue, count + 2);
  unsigned* const totals = sums.data() + count;

  const auto runnable = [&] {
    syclex::command_graph graph(queue);
    graph.begin_recording(queue);
    const sycl::event sorted = dpl::experimental::sort_async(policy, values.begin(), values.end());
    dpl::experimental::inclusive_scan_async(policy, values.begin(), values.end(), sums.begin(), sorted);
    for (unsigned factor = 1; factor <= 2; ++factor)
      queue.parallel_for(
          count, sorted,
          sycl::reduction(totals + factor - 1, sycl::plus<>(), sycl::property::reduction::initialize_to_identity()),
          [=, p = values.data()](sycl::id<1> i, auto& sum) { sum += factor * p[i]; });
    EXPECT_TRUE(
        throws(errc::invalid, {"dpl::sort", "recording"}, [&] { dpl::sort(policy, values.begin(), values.end()); }));
    return graph.finalize();
  }();

  std::mt19937 random(1); // NOLINT(*-random-generator-seed, cert-*)
  for (int run = 0; run < 3; ++run) {
    std::vector<unsigned> want(count);
    for (unsigned& each : want) each = static_cast<unsigned>(random());
    values.upload(want);
    queue.ext_oneapi_graph(runnable);
    std::ranges::sort(want);
    std::inclusive_scan(want.begin(), want.end(), want.begin());
    want.insert(want.end(), {want.back(), 2 * want.back()});
    ASSERT_TRUE(sums.read() == want) << "run " << run;
  }
}

} // namespace
