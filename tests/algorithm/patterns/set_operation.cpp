#include "fixture.hpp"

#include <falx/algorithm/gpu/set_operation.hpp>

#include <cstdint>
#include <iterator>

namespace falx::test {
namespace {

using detail::set_kind;

/// The key is the upper half. The lower tells equivalent elements apart.
struct upper_half_less {
  bool operator()(std::uint64_t a, std::uint64_t b) const { return a >> 32U < b >> 32U; }
};

class gpu_set_operation : public gpu_pattern {
protected:
  std::vector<std::uint64_t> sorted(std::size_t count, std::size_t keys) {
    std::vector values = generate(count, [&](std::uint64_t bits) { return bits % (std::uint64_t{keys} << 32U); });
    std::ranges::sort(values);
    return values;
  }

  template <set_kind Kind, class Tuning> void agrees_with(auto standard, const std::set<std::size_t>& sizes) {
    for (const std::size_t count : sizes) {
      // Runs of equivalent elements that span many tiles, a few threads, or hardly exist.
      for (const std::size_t keys : {std::size_t{2}, (count / 9) + 1, count + 1}) {
        const std::vector left = sorted(random() % (count + 1), keys);
        const std::vector right = sorted(count - left.size(), keys);
        std::vector<std::uint64_t> expected;
        standard(left, right, std::back_inserter(expected), upper_half_less{});

        auto* out = blank<std::uint64_t>(expected.size());
        const std::size_t* found = detail::gpu::set_operation<std::uint64_t, Kind, Tuning>(
            context, left.size(), upload(left), right.size(), upload(right), out, upper_half_less{});
        ASSERT_EQ(context.fetch(found), expected.size()) << left.size() << " and " << right.size();
        ASSERT_TRUE(holds(out, expected));
      }
    }
  }
};

TEST_F(gpu_set_operation, keeps_partners_together) {
  const std::set sizes = sizes_around(tiny_tiles::set_operation(0), {1, 2, 40});
  agrees_with<set_kind::one_only, tiny_tiles>(std::ranges::set_symmetric_difference, sizes);
  agrees_with<set_kind::both, tiny_tiles>(std::ranges::set_intersection, sizes);
}

TEST_F(gpu_set_operation, works_in_large_tiles) {
  agrees_with<set_kind::either, real_tiles>(std::ranges::set_union, sizes_around(real_tiles::set_operation(8), {1, 5}));
}

TEST_F(gpu_set_operation, stays_within_its_inputs_when_they_are_not_sorted) {
  const std::vector values = generate(20'000, [](std::uint64_t bits) { return (bits % 5) << 32U; });
  auto* out = upload(std::vector<std::uint64_t>(100'000));
  const std::size_t count = context.fetch(detail::gpu::set_operation<std::uint64_t, set_kind::one_only, tiny_tiles>(
      context, values.size(), upload(values), values.size() / 2, upload(values), out, upper_half_less{}));
  EXPECT_LE(count, 2 * values.size());
  EXPECT_TRUE(std::ranges::all_of(download(out, 100'000), [](std::uint64_t x) { return x >> 32U < 5; }));
}

} // namespace
} // namespace falx::test
