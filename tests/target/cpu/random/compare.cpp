// Random kernels must give the same results with the passes and without.
#include "kernels.hpp"

#include <support/support.hpp>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

namespace falx::test::random_kernels {

word mix_elsewhere(word value) { return (value * 31) + 7; }
word sum_elsewhere(sycl::sub_group lanes, word value) {
  return sycl::reduce_over_group(lanes, value, sycl::plus<word>());
}

namespace {

std::vector<extents> extents_for(int dimensions) {
  switch (dimensions) {
  case 1:
    return {{{1, 1, 3}, {1, 1, 1}},  {{1, 1, 5}, {1, 1, 7}},   {{1, 1, 3}, {1, 1, 32}},
            {{1, 1, 3}, {1, 1, 45}}, {{1, 1, 2}, {1, 1, 101}}, {{1, 1, 3}, {1, 1, 256}}};
  case 2:
    return {{{1, 2, 2}, {1, 3, 5}},
            {{1, 2, 3}, {1, 4, 16}},
            {{1, 2, 2}, {1, 3, 64}},
            {{1, 1, 3}, {1, 5, 27}},
            {{1, 2, 1}, {1, 40, 1}}};
  default: return {{{2, 1, 2}, {2, 3, 9}}, {{1, 2, 2}, {2, 2, 32}}, {{1, 1, 2}, {3, 1, 25}}};
  }
}

TEST(random_kernels, give_the_same_results_with_and_without_the_passes) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  std::mt19937 random(1);
  std::vector<word> input(input_size);
  for (word& each : input) each = random();
  const device_array<word> in(queue, input);
  const auto compiled = with_passes();
  const auto plain = without_passes();
  ASSERT_FALSE(compiled.empty());
  for (std::size_t index = 0; index < compiled.size(); ++index)
    for (const extents& sizes : extents_for(compiled[index].dimensions))
      for (int round = 0; round < 3; ++round) {
        const auto items = static_cast<word>(last_of<3>(sizes.groups).size() * last_of<3>(sizes.local).size());
        const word a = 1 + (random() % 64);
        const word b = 1U << (random() % 7);
        const auto results_of = [&](const entry& kernel) {
          const device_array<word> out(queue, outputs_per_item * items, 0);
          const device_array<shared_state> shared(queue, 1, {});
          kernel.launch(queue, sizes, {in.data(), out.data(), shared.data(), items, a, b});
          shared_state state = shared.read()[0];
          state.swapped_out += std::exchange(state.swapped, 0);
          const auto words = std::bit_cast<std::array<word, sizeof(state) / sizeof(word)>>(state);
          std::vector<word> results = out.read();
          results.insert(results.begin(), words.begin(), words.end());
          return results;
        };
        const auto got = results_of(compiled[index]);
        const auto differs = std::ranges::mismatch(got, results_of(plain[index])).in1;
        EXPECT_TRUE(differs == got.end())
            << "kernel " << index << " after the first seed, work-group " << sizes.local[0] << 'x' << sizes.local[1]
            << 'x' << sizes.local[2] << ", a = " << a << ", b = " << b << ", result " << differs - got.begin();
      }
}

} // namespace
} // namespace falx::test::random_kernels
