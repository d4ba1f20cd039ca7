#include "fixture.hpp"

#include <falx/algorithm/gpu/radix_sort.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>

namespace falx::test {
namespace {

using detail::sort_order;

template <class Key> std::vector<std::uint32_t> stable_order(const std::vector<Key>& keys, sort_order order) {
  std::vector<std::uint32_t> indices(keys.size());
  std::iota(indices.begin(), indices.end(), 0U);
  std::ranges::sort(indices, [&](std::uint32_t a, std::uint32_t b) {
    if (keys[a] == keys[b]) return a < b;
    return order == sort_order::ascending ? keys[a] < keys[b] : keys[b] < keys[a];
  });
  return indices;
}

template <class T> std::vector<T> permuted(const std::vector<T>& values, const std::vector<std::uint32_t>& indices) {
  std::vector<T> result;
  result.reserve(indices.size());
  for (const std::uint32_t index : indices) result.push_back(values[index]);
  return result;
}

/// Always the large tiles, which users get only for long inputs.
struct large_tiles : real_tiles {
  static constexpr tile_shape short_radix_pass(std::size_t registers) { return radix_pass(registers); }
};

class gpu_radix_sort : public gpu_pattern {
protected:
  /// Any bits, few distinct values, or the two extremes.
  template <class Key> std::vector<Key> integers(std::size_t count) {
    return generate(count, [count](std::uint64_t bits) {
      if (count % 3 == 0) return static_cast<Key>(bits);
      if (count % 3 == 1) return static_cast<Key>(bits % 5 - 2);
      return bits % 2 == 0 ? std::numeric_limits<Key>::min() : std::numeric_limits<Key>::max();
    });
  }

  sort_order either_order() { return random() % 2 == 0 ? sort_order::ascending : sort_order::descending; }

  template <class Key, class Tuning> void sorts_integers(const std::set<std::size_t>& sizes) {
    for (const std::size_t count : sizes) {
      const std::vector keys = integers<Key>(count);
      const sort_order order = either_order();
      Key* in = upload(keys, random() % 2);
      Key* out = random() % 2 == 0 ? in : blank<Key>(count);
      detail::gpu::radix_sort<Key, Tuning>(context, count, in, out, order);
      ASSERT_TRUE(holds(out, permuted(keys, stable_order(keys, order)))) << sizeof(Key) << "-byte keys";
    }
  }

  template <class Key> void sorts_floats() {
    using limits = std::numeric_limits<Key>;
    using bits = detail::gpu::unsigned_of_size<sizeof(Key)>;
    const std::array<Key, 6> special{0, limits::infinity(), limits::denorm_min(), limits::min(), limits::max(), 1};
    for (const std::size_t count : {300, 301, 1500, 1501}) {
      const sort_order order = count % 2 == 0 ? sort_order::ascending : sort_order::descending;
      const std::vector keys = generate(count, [&](std::uint64_t x) {
        const Key magnitude = x % 3 == 0 ? special[(x >> 8) % special.size()] : static_cast<Key>(x >> 40) / 1000;
        return x % 2 == 0 ? magnitude : -magnitude;
      });
      std::vector<bits> expected;
      for (const std::uint32_t index : stable_order(keys, order)) expected.push_back(std::bit_cast<bits>(keys[index]));
      Key* data = upload(keys);
      detail::gpu::radix_sort<Key, tiny_tiles>(context, keys.size(), data, data, order);
      ASSERT_TRUE(holds(reinterpret_cast<const bits*>(data), expected));
    }
  }
};

TEST_F(gpu_radix_sort, sorts_integers_of_every_size_and_sign) {
  const std::set sizes = sizes_around(tiny_tiles::radix_pass(0), {1, 2, 7});
  sorts_integers<std::int8_t, tiny_tiles>(sizes);
  sorts_integers<std::uint8_t, tiny_tiles>(sizes);
  sorts_integers<std::int16_t, tiny_tiles>(sizes);
  sorts_integers<std::int64_t, tiny_tiles>(sizes);
}

TEST_F(gpu_radix_sort, sorts_in_large_tiles) {
  const std::size_t tile = large_tiles::radix_pass(1).size();
  sorts_integers<std::uint32_t, large_tiles>({tile - 1, tile, tile + 1, 6 * tile, 6 * tile + 300});
}

TEST_F(gpu_radix_sort, keeps_the_two_zeros_in_order_and_every_bit_of_a_float) {
  sorts_floats<float>();
  sorts_floats<double>();
}

TEST_F(gpu_radix_sort, leaves_the_input_whole_when_memory_runs_out) {
  const std::vector<float> keys{3, 1, 2};
  float* data = upload(keys);
  EXPECT_TRUE(runs_out_of_memory([&](std::size_t count) {
    detail::gpu::radix_sort<float, tiny_tiles>(context, count, data, data, sort_order::ascending);
  }));
  EXPECT_TRUE(holds(data, keys));
}

TEST_F(gpu_radix_sort, moves_small_and_large_values_stably) {
  using large = std::array<std::uint64_t, 3>;
  for (const std::size_t count : sizes_around(tiny_tiles::radix_pass(0), {1, 5})) {
    const std::vector keys = integers<std::int16_t>(count);
    const std::vector numbers = generate(count, [](std::uint64_t bits) { return std::size_t{bits}; });
    const std::vector records = generate(count, [](std::uint64_t bits) { return large{bits, ~bits, 1}; });
    const sort_order order = either_order();
    const std::vector indices = stable_order(keys, order);

    const indirect<std::int16_t> key_data{upload(keys)};
    std::size_t* number_data = upload(numbers);
    detail::gpu::radix_sort<std::int16_t, std::size_t, tiny_tiles>(context, count, key_data, key_data, number_data,
                                                                   number_data, order);
    ASSERT_TRUE(holds(key_data.first, permuted(keys, indices)));
    ASSERT_TRUE(holds(number_data, permuted(numbers, indices)));

    large* record_data = upload(records);
    detail::gpu::radix_sort<std::int16_t, large, tiny_tiles>(context, count, upload(keys), key_data.first, record_data,
                                                             record_data, order);
    ASSERT_TRUE(holds(key_data.first, permuted(keys, indices)));
    ASSERT_TRUE(holds(record_data, permuted(records, indices)));
  }
}

} // namespace
} // namespace falx::test
