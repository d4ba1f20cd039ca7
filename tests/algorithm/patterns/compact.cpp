#include "fixture.hpp"

#include <falx/algorithm/gpu/compact.hpp>

#include <array>
#include <cstdint>
#include <iterator>

namespace falx::test {
namespace {

using gpu_compact = gpu_pattern;

struct below {
  std::uint32_t limit;

  bool operator()(std::size_t, std::uint32_t value) const { return value < limit; }
};

TEST_F(gpu_compact, keeps_none_some_or_all_in_place) {
  for (const std::size_t count : sizes_around(real_tiles::compact(4), {1, 2, 5})) {
    for (const std::uint32_t limit : {0U, 10U, 500U, 1000U}) {
      const std::vector values =
          generate(count, [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits % 1000); });
      std::vector<std::uint32_t> kept;
      std::ranges::copy_if(values, std::back_inserter(kept), [&](std::uint32_t value) { return value < limit; });
      std::vector expected = values;
      std::ranges::copy(kept, expected.begin());

      std::uint32_t* data = upload(values, random() % 2);
      ASSERT_EQ(
          context.fetch(detail::gpu::compact<std::uint32_t, real_tiles>(context, count, data, below{limit}, data)),
          kept.size());
      ASSERT_TRUE(holds(data, expected));
    }
  }
}

using triple = std::array<std::uint16_t, 3>;

/// Depends on the index as well as the value, and counts its calls.
struct parities_agree {
  std::uint64_t* calls;

  bool operator()(std::size_t i, const triple& value) const {
    detail::gpu::add_to(calls, 1);
    return i % 2 == value[0] % 2;
  }
};

TEST_F(gpu_compact, partitions_in_order_and_asks_once_about_each_element) {
  for (const std::size_t count : sizes_around(tiny_tiles::compact(0), {1, 2, 32, 33, 70})) {
    const std::vector values = generate(count, [](std::uint64_t bits) {
      return triple{static_cast<std::uint16_t>(bits), static_cast<std::uint16_t>(bits >> 16), 3};
    });
    std::vector<triple> kept;
    std::vector<triple> rejected;
    for (std::size_t i = 0; i < count; ++i) (i % 2 == values[i][0] % 2 ? kept : rejected).push_back(values[i]);

    auto* kept_out = blank<triple>(kept.size());
    auto* rejected_out = blank<triple>(rejected.size());
    const parities_agree keep{upload(std::vector<std::uint64_t>{0})};
    const std::size_t* found = detail::gpu::compact<triple, tiny_tiles>(
        context, count, indirect<triple>{upload(values)}, keep, kept_out, indirect<triple>{rejected_out});
    ASSERT_EQ(context.fetch(found), kept.size());
    ASSERT_EQ(context.fetch(keep.calls), count);
    ASSERT_TRUE(holds(kept_out, kept));
    ASSERT_TRUE(holds(rejected_out, rejected));
  }
}

} // namespace
} // namespace falx::test
