#include "fixture.hpp"

#include <falx/algorithm/gpu/scan.hpp>

#include <cstdint>
#include <functional>
#include <numeric>

namespace falx::test {
namespace {

using detail::scan_kind;
using gpu_scan = gpu_pattern;

/// The indices [begin, end). It has no default constructor, no identity, and padding.
struct interval {
  interval(std::uint32_t from, std::uint32_t to, bool is_whole = true) : begin(from), end(to), whole(is_whole) {}
  bool operator==(const interval&) const = default;

  std::uint32_t begin;
  std::uint32_t end;
  bool whole;
};

/// Counts the calls whose operands are not neighbours in order, as a value from outside the input would not be.
struct join {
  std::uint64_t* faults;

  interval operator()(const interval& left, const interval& right) const {
    const bool fits = left.whole && right.whole && left.end == right.begin;
    if (!fits) detail::gpu::add_to(faults, 1);
    return {left.begin, right.end, fits};
  }
};

struct unit_intervals {
  interval operator()(std::size_t i) const {
    return {static_cast<std::uint32_t>(i + 1), static_cast<std::uint32_t>(i + 2)};
  }
};

TEST_F(gpu_scan, gives_the_operator_only_neighbours_in_order_on_three_levels_of_tiles) {
  const join op{upload(std::vector<std::uint64_t>{0})};
  for (const std::size_t count : sizes_around(tiny_tiles::scan(0), {1, 2, 31, 32, 33, 64, 1024, 1057})) {
    const bool has_init = count % 2 == 1;
    std::vector<interval> inclusive;
    std::vector<interval> exclusive;
    for (std::uint32_t i = 0; i < count; ++i) {
      inclusive.emplace_back(has_init ? 0 : 1, i + 2);
      exclusive.emplace_back(0, i + 1);
    }
    auto* out = blank<interval>(count);
    const std::optional init = interval(0, 1);
    detail::gpu::scan<interval, scan_kind::inclusive, tiny_tiles>(context, count, unit_intervals{}, out, op,
                                                                  has_init ? init : std::nullopt);
    ASSERT_TRUE(holds(out, inclusive));
    detail::gpu::scan<interval, scan_kind::exclusive, tiny_tiles>(context, count, unit_intervals{},
                                                                  indirect<interval>{out}, op, init);
    ASSERT_TRUE(holds(out, exclusive));
  }
  EXPECT_EQ(context.fetch(op.faults), 0U);
}

TEST_F(gpu_scan, works_in_place_at_any_alignment) {
  for (const std::size_t count : sizes_around(real_tiles::scan(4), {1, 2, 34})) {
    std::vector values = generate(count, [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); });
    std::uint32_t* data = upload(values, count % 3);
    detail::gpu::scan<std::uint32_t, scan_kind::exclusive, real_tiles>(context, count, data, data, std::plus<>{}, 7U);
    std::exclusive_scan(values.begin(), values.end(), values.begin(), 7U);
    ASSERT_TRUE(holds(data, values));
  }
}

TEST_F(gpu_scan, narrows_each_result_to_the_accumulator) {
  for (const std::size_t count : sizes_around(tiny_tiles::scan(1), {1, 40})) {
    std::vector values = generate(count, [](std::uint64_t bits) { return static_cast<std::uint8_t>(bits); });
    auto* out = blank<std::uint8_t>(count);
    detail::gpu::scan<std::uint8_t, scan_kind::inclusive, tiny_tiles>(context, count, upload(values), out,
                                                                      std::plus<>{}, std::nullopt);
    std::partial_sum(values.begin(), values.end(), values.begin());
    ASSERT_TRUE(holds(out, values));
  }
}

TEST_F(gpu_scan, gives_floats_the_same_bits_in_every_run) {
  const std::size_t count = 200'000;
  const std::vector values =
      generate(count, [](std::uint64_t bits) { return 1.0F / static_cast<float>(1 + bits % 1000); });
  const float* in = upload(values);
  auto* out = blank<float>(count);
  std::vector<float> first_result;
  for (int run = 0; run < 4; ++run) {
    detail::gpu::scan<float, scan_kind::inclusive, tiny_tiles>(context, count, in, out, std::plus<>{}, std::nullopt);
    if (run == 0) first_result = download(out, count);
    ASSERT_TRUE(holds(out, first_result));
  }
  EXPECT_NEAR(first_result.back(), std::accumulate(values.begin(), values.end(), 0.0), 0.01);
}

} // namespace
} // namespace falx::test
