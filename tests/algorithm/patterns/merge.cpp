#include "fixture.hpp"

#include <falx/algorithm/gpu/merge.hpp>
#include <falx/algorithm/gpu/merge_sort.hpp>
#include <falx/algorithm/gpu/select.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>

#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <tuple>

namespace falx::test {
namespace {

/// A key, a serial number that shows whether equal keys kept their order, and a seal that stray bytes would lack.
using entry = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
constexpr std::uint32_t seal = 0x5EA1ED;

struct key_less {
  bool operator()(const entry& a, const entry& b) const { return std::get<0>(a) < std::get<0>(b); }
};

struct wary_key_less {
  std::uint64_t* faults;

  bool operator()(const entry& a, const entry& b) const {
    if (std::get<2>(a) != seal || std::get<2>(b) != seal) detail::gpu::add_to(faults, 1);
    return key_less{}(a, b);
  }
};

class gpu_merge : public gpu_pattern {
protected:
  void TearDown() override { EXPECT_EQ(context.fetch(less.faults), 0U); }

  std::vector<entry> entries(std::size_t count, std::uint32_t keys, std::uint32_t lowest = 0) {
    return generate(count, [&](std::uint64_t bits) { return entry(lowest + bits % keys, m_serial++, seal); });
  }

  wary_key_less less{upload(std::vector<std::uint64_t>{0})};

private:
  std::uint32_t m_serial = 0;
};

TEST_F(gpu_merge, prefers_the_left_input_among_equals) {
  for (const std::size_t count : sizes_around(tiny_tiles::merge(0), {1, 2, 7, 300})) {
    for (const std::size_t left_count : {std::size_t{0}, count / 2, random() % (count + 1), count}) {
      // The right input lies below the left, among it, or above it.
      std::vector left = entries(left_count, 20, 20);
      std::vector right = entries(count - left_count, 20, static_cast<std::uint32_t>(random() % 5 * 10));
      std::ranges::sort(left);
      std::ranges::sort(right);
      std::vector<entry> expected;
      std::ranges::merge(left, right, std::back_inserter(expected), key_less{});

      auto* out = blank<entry>(count);
      detail::gpu::merge<entry, tiny_tiles>(context, left.size(), upload(left), right.size(),
                                            indirect<entry>{upload(right)}, out, less);
      ASSERT_TRUE(holds(out, expected)) << left_count << " on the left";
    }
  }
}

TEST_F(gpu_merge, sorts_stably_through_functions) {
  for (const std::size_t count : sizes_around(tiny_tiles::tile_sort(0), {1, 2, 3, 4, 5, 8, 21})) {
    std::vector values = entries(count, count % 2 == 0 ? 7 : 100'000);
    const indirect<entry> data{upload(values)};
    detail::gpu::merge_sort<entry, tiny_tiles>(context, count, data, data, less);
    std::ranges::sort(values);
    ASSERT_TRUE(holds(data.first, values));
  }
}

TEST_F(gpu_merge, sorts_arrays_in_place_and_elsewhere) {
  for (const std::size_t count : sizes_around(real_tiles::tile_sort(4), {1, 2, 5})) {
    std::vector values = generate(count, [](std::uint64_t bits) { return static_cast<float>(bits % 50'000); });
    float* in = upload(values, random() % 2);
    float* out = count % 2 == 0 ? in : blank<float>(count, random() % 2);
    detail::gpu::merge_sort<float, real_tiles>(context, count, in, out, std::greater<>{});
    std::ranges::sort(values, std::greater<>{});
    ASSERT_TRUE(holds(out, values));
  }
}

TEST_F(gpu_merge, selects_a_short_part_around_a_place) {
  for (const std::uint32_t keys : {1U, 3U, 40U, 100'000U}) {
    for (const std::size_t place : {std::size_t{0}, random() % 9000, std::size_t{8999}}) {
      std::vector values = entries(9000, keys);
      const indirect<entry> data{upload(values)};
      const auto sort = [&](std::size_t count, entry* first) {
        const indirect<entry> part{first};
        detail::gpu::merge_sort<entry, tiny_tiles>(context, count, part, part, less);
      };
      const detail::stretch part =
          detail::gpu::select<entry, tiny_tiles>(context, values.size(), data.first, place, less, sort);
      ASSERT_LE(part.size(), tiny_tiles::largest_selection_by_sort);
      sort(part.size(), data.first + part.begin);

      std::vector found = download(data.first, values.size());
      for (std::size_t i = 0; i < found.size(); ++i)
        ASSERT_FALSE(i < place ? key_less{}(found[place], found[i]) : key_less{}(found[i], found[place])) << i;
      std::ranges::sort(found);
      std::ranges::sort(values);
      ASSERT_TRUE(found == values);
    }
  }
}

TEST_F(gpu_merge, leaves_the_input_whole_when_memory_runs_out) {
  const std::vector<float> values{1, 3, 2};
  float* data = upload(values);
  EXPECT_TRUE(runs_out_of_memory([&](std::size_t count) {
    detail::gpu::merge_sort<float, real_tiles>(context, count, data, data, std::greater<>{});
  }));
  EXPECT_TRUE(holds(data, values));
}

TEST_F(gpu_merge, stays_within_its_arrays_when_the_order_is_inconsistent) {
  const std::vector values = generate(100'000, [](std::uint64_t bits) {
    return bits % 3 == 0 ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(1 + bits % 1000);
  });
  float* data = upload(values);
  detail::gpu::merge_sort<float, real_tiles>(context, values.size(), data, data, std::greater<>{});
  EXPECT_TRUE(std::ranges::none_of(download(data, values.size()), [](float x) { return x < 1 || x > 1000; }));
}

} // namespace
} // namespace falx::test
