// The ways to name a reduction variable, to launch with it, and to use its reducer.
#include <support/support.hpp>

#include <complex>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

namespace falx::test::reductions {
namespace {

namespace oneapi = sycl::ext::oneapi::experimental;
using sycl::property::reduction::initialize_to_identity;

constexpr auto count_items = [](auto, auto& count) { ++count; };
constexpr auto add_by_lambda = [](int x, int y) { return x + y; };

TEST(Reduction, EveryQueueShortcutWaitsForItsEvents) {
  sycl::queue queue = make_queue();
  const device_array<int> count(queue, 1, 0);
  const auto counted = sycl::reduction(count.data(), sycl::plus<>{});
  const sycl::nd_range<1> groups(80, 40);
  sycl::event last = queue.parallel_for(1, counted, count_items);
  last = queue.parallel_for(sycl::range{2}, last, counted, count_items);
  last = queue.parallel_for(sycl::range{4}, {last}, counted, count_items);
  last = queue.parallel_for(groups, last, counted, count_items);
  last = queue.parallel_for(groups, std::vector{last}, counted, count_items);
  last.wait();
  queue.parallel_for(groups, counted, count_items);
  EXPECT_EQ(count.read()[0], 247);
}

TEST(Reduction, BufferJoinsTheTaskGraph) {
  sycl::queue queue = make_queue();
  int sum = 100;
  int product = 0;
  {
    sycl::buffer<int> sums(&sum, 1);
    sycl::buffer<int, 2> products(&product, {1, 1});
    for (int round = 0; round < 3; ++round) {
      queue.submit([&](sycl::handler& commands) {
        commands.parallel_for<class buffer_reductions>(
            sycl::range{2, 2}, sycl::reduction(sums, commands, add_by_lambda),
            sycl::reduction(products, commands, 1, sycl::multiplies<>{}, {initialize_to_identity{}}),
            [](sycl::id<2> i, auto& total, auto& factors) {
              total.combine(1).combine(2);
              factors *= static_cast<int>(i[0] + i[1] + 1) * factors.identity();
            });
      });
    }
  }
  EXPECT_EQ(sum, 136);
  EXPECT_EQ(product, 12);
}

TEST(Reduction, ReducersHaveTheOperatorsOfTheirOperations) {
  sycl::queue queue = make_queue();
  const device_array<unsigned> out(queue, {0xFF, 0x100, 0x1, 10, 20});
  queue.parallel_for(sycl::range{3}, sycl::reduction(out.data(), sycl::bit_and<>{}),
                     sycl::reduction(out.data() + 1, sycl::bit_or<unsigned>{}),
                     sycl::reduction(out.data() + 2, sycl::bit_xor<>{}),
                     sycl::reduction(sycl::span<unsigned, 2>(out.data() + 3, 2), sycl::plus<>{}),
                     [](std::size_t i, auto& all, auto& any, auto& parity, auto& counts) {
                       using counts_type = std::remove_reference_t<decltype(counts)>;
                       static_assert(counts_type::dimensions == 1 && decltype(counts[0])::dimensions == 0);
                       static_assert(std::is_same_v<typename counts_type::value_type, unsigned>);
                       static_assert(std::is_same_v<typename counts_type::binary_operation, sycl::plus<>>);
                       static_assert(!std::is_move_constructible_v<counts_type>);
                       static_assert(!requires { all += 1; } && !requires { counts += 1; } && !requires { any[0]; });
                       all &= ~(1U << i);
                       any |= 1U << i;
                       parity ^= 1U << i;
                       ++counts[0];
                       counts[i % 2] += 100 + counts.identity();
                     });
  EXPECT_EQ(out.read(), (std::vector<unsigned>{0xF8, 0x107, 0x6, 213, 120}));
}

constexpr sycl::specialization_id<int> step_constant(1);

TEST(Reduction, KernelMayTakeAKernelHandlerOrAnItemWithoutOffset) {
  sycl::queue queue = make_queue({sycl::property::queue::in_order{}});
  const device_array<int> sum(queue, 1, 0);
  queue.submit([&](sycl::handler& commands) {
    commands.set_specialization_constant<step_constant>(100);
    commands.parallel_for(5, sycl::reduction(sum.data(), sycl::plus<>{}),
                          [](sycl::id<1>, auto& total, sycl::kernel_handler constants) {
                            total += constants.get_specialization_constant<step_constant>();
                          });
  });
  queue.parallel_for(4, sycl::reduction(sum.data(), sycl::plus<>{}),
                     [](sycl::item<1, false> item, auto& total) { total += static_cast<int>(item[0]); });
  EXPECT_EQ(sum.read()[0], 506);
}

TEST(Reduction, NdRangeWithNoSizeAtAllStillInitializes) {
  sycl::queue queue = make_queue();
  const device_array<int> count(queue, 1, 42);
  queue.parallel_for(sycl::nd_range<1>(0, 0), sycl::reduction(count.data(), sycl::plus<>{}, initialize_to_identity{}),
                     count_items);
  EXPECT_EQ(count.read()[0], 0);
}

TEST(Reduction, TakesCompileTimeProperties) {
  constexpr oneapi::properties both(oneapi::deterministic, oneapi::initialize_to_identity);
  static_assert(oneapi::is_property_list_v<decltype(both)> && oneapi::is_property_key_v<oneapi::deterministic_key>);
  static_assert(both.get_property<oneapi::deterministic_key>() == oneapi::deterministic);
  static_assert(!oneapi::empty_properties_t::has_property<oneapi::deterministic_key>());
  sycl::queue queue = make_queue({sycl::property::queue::in_order{}});
  const device_array<int> count(queue, 1, 42);
  queue.parallel_for(5, sycl::reduction(count.data(), sycl::plus<>{}, both), count_items);
  queue.parallel_for(6, sycl::reduction(count.data(), sycl::plus<>{}, oneapi::properties(oneapi::deterministic)),
                     count_items);
  EXPECT_EQ(count.read()[0], 11);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
TEST(Reduction, OldInterfaceKeepsOrDiscardsByAccessMode) {
  sycl::queue queue = make_queue();
  const device_array<int> in_usm(queue, 1, 7);
  int kept = 7;
  int discarded = 7;
  {
    sycl::buffer<int> to_keep(&kept, 1);
    sycl::buffer<int> to_discard(&discarded, 1);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor<int, 0> keep(to_keep, commands);
      const auto discard = to_discard.get_access<sycl::access_mode::discard_write>(commands);
      commands.parallel_for(sycl::nd_range<1>(64, 16), sycl::ext::oneapi::reduction(keep, sycl::ext::oneapi::plus<>{}),
                            sycl::ext::oneapi::reduction(discard, 0, add_by_lambda),
                            sycl::ext::oneapi::reduction(in_usm.data(), sycl::plus<>{}),
                            [](sycl::nd_item<1>, auto&... counts) { (counts.combine(1), ...); });
    });
  }
  EXPECT_EQ(kept, 71);
  EXPECT_EQ(discarded, 64);
  EXPECT_EQ(in_usm.read()[0], 71);
}
#pragma GCC diagnostic pop

TEST(Reduction, GroupFunctionsAndTheCurrentItemWorkInEveryGroup) {
  sycl::queue queue = make_queue();
  const device_array<int> right(queue, 1, 0);
  const sycl::nd_range<2> space({150 * 2, 160 * 3}, {2, 3});
  queue.parallel_for(space, sycl::reduction(right.data(), sycl::plus<>{}), [](sycl::nd_item<2> item, auto& count) {
    const std::size_t ids = sycl::reduce_over_group(item.get_group(), item.get_group_linear_id(), sycl::plus<>{});
    if (ids != 6 * item.get_group_linear_id()) return;
    if (sycl::ext::oneapi::this_work_item::get_nd_item<2>() == item) ++count;
  });
  EXPECT_EQ(right.read()[0], 300 * 480);
}

TEST(Reduction, BadArgumentsThrowAndLoseNothing) {
  sycl::queue queue = make_queue();
  const device_array<int> count(queue, 1, 42);
  const auto counted = sycl::reduction(count.data(), sycl::plus<>{});
  for (const std::size_t size : {0, 2}) {
    sycl::buffer<int> wrong(size);
    EXPECT_TRUE(throws(sycl::errc::invalid, {std::to_string(size) + " elements", "span"}, [&] {
      queue.submit([&](sycl::handler& commands) { sycl::reduction(wrong, commands, sycl::plus<>{}); });
    }));
  }
  EXPECT_TRUE(throws(sycl::errc::invalid, {"identity"},
                     [&] { sycl::reduction(count.data(), add_by_lambda, initialize_to_identity{}); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"null"}, [] { sycl::reduction(static_cast<int*>(nullptr), sycl::plus{}); }));
  EXPECT_TRUE(throws(sycl::errc::nd_range, {"100", "32"},
                     [&] { queue.parallel_for(sycl::nd_range<1>(100, 32), counted, count_items); }));
  queue.parallel_for(3, counted, count_items);
  EXPECT_EQ(count.read()[0], 45);
}

TEST(Reduction, OverlappingLaunchesOnSeveralQueuesStayApart) {
  constexpr std::size_t launches = 60;
  std::vector<sycl::queue> queues{make_queue(), make_queue(), make_queue({sycl::property::queue::in_order{}})};
  const device_array<float> sums(queues[0], launches, 0);
  const device_array<int> counts(queues[0], 2 * launches, 0);
  std::vector<float> right_sums;
  std::vector<int> right_counts;
  for (std::size_t launch = 0; launch < launches; ++launch) {
    const std::size_t half = 1 + (launch * launch * 37);
    queues[launch % queues.size()].parallel_for(
        2 * half, sycl::reduction(sums.data() + launch, sycl::plus<>{}),
        sycl::reduction(sycl::span<int, 2>(counts.data() + (2 * launch), 2), sycl::plus<>{}),
        [](sycl::id<1> i, auto& sum, auto& count) {
          sum += 0.5F;
          ++count[i[0] % 2];
        });
    right_sums.push_back(static_cast<float>(half));
    right_counts.insert(right_counts.end(), 2, static_cast<int>(half));
  }
  for (sycl::queue& queue : queues) queue.wait_and_throw();
  EXPECT_EQ(sums.read(), right_sums);
  EXPECT_EQ(counts.read(), right_counts);
}

TEST(ReducePattern, NeedsNeitherIdentityNorInitialValue) {
  sycl::queue queue = make_queue();
  const auto reduce = [&](std::size_t count, std::optional<int> init) {
    const device_array<int> result(queue, 1, -1);
    queue.submit([&](sycl::handler& commands) {
      detail::set_launch(commands, detail::make_reduce_launch<class pattern>(
                                       detail::device_of(commands), count, [](std::size_t i) { return i + 1; },
                                       add_by_lambda, init, result.data()));
    });
    return result.read()[0];
  };
  EXPECT_EQ(reduce(10'000, std::nullopt), 50'005'000);
  EXPECT_EQ(reduce(10'000, 7), 50'005'007);
  EXPECT_EQ(reduce(0, 7), 7);
  EXPECT_EQ(reduce(0, std::nullopt), -1);
}

} // namespace
} // namespace falx::test::reductions
