// Kernels whose memory accesses the passes rearrange, beside the same code in a plain loop.
#include <support/support.hpp>

#include <algorithm>
#include <cstring>
#include <random>

namespace falx::test {
namespace {

using word = std::uint32_t;
constexpr int items = 600;
constexpr int words_per_item = 16;

template <class T> using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

std::vector<word> random_words() {
  std::vector<word> words(std::size_t{items} * words_per_item);
  std::ranges::generate(words, std::mt19937(1));
  return words;
}

/// `body(id, in, out, wait)` writes only words of its own. A row of 150 items ends with a part of a vector.
template <class Body> void expect_as_in_a_loop(Body body) {
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const std::vector<word> input = random_words();
  std::vector<word> expected(input.size());
  const device_array<word> in(queue, input);
  const device_array<word> out(queue, expected);
  queue.parallel_for(sycl::nd_range<1>(items, 150), [=, from = in.data(), to = out.data()](sycl::nd_item<1> item) {
    body(static_cast<int>(item.get_global_id(0)), from, to, [&] { sycl::group_barrier(item.get_group()); });
  });
  for (int id = 0; id < items; ++id) body(id, input.data(), expected.data(), [] {});
  EXPECT_EQ(out.read(), expected);
}

TEST(CpuRewrites, PrivateArraysKeepEachItemsElementsApart) {
  const auto with = [](auto waits) {
    expect_as_in_a_loop([](int id, const word* in, word* out, auto wait) {
      const word count = (in[0] % 8) + 12;
      word own[24] = {};
      word copy[24];
      std::memcpy(own, in + id, count * sizeof(word));
      if constexpr (decltype(waits)::value) wait();
      for (word k = 0; k < count; ++k)
        if (in[id + k] % 3 != 0) own[k + 1] += own[k];
      own[in[id] % 24] ^= id;
      std::memcpy(copy, own, sizeof own);
      std::uint64_t pair = 0;
      std::memcpy(&pair, copy + (count % 4), sizeof pair);
      word sum = pair % 1'000'003;
      for (const word* each = copy + (in[id] % 4); each != copy + count; ++each) sum = (sum * 3) + *each;
      out[id] = sum;
    });
  };
  with(std::false_type{});
  with(std::true_type{});
}

TEST(CpuRewrites, RecordsAreLoadedAndStoredWhole) {
  expect_as_in_a_loop([](int id, const word* in, word* out, auto) {
    const word* far = in + (in[id] % 1000);
    const word c = far[2];
    const word a = far[0];
    const word b = far[1];
    word* dense = out + (3 * id);
    if (id < 300 || a % 2 == 0) {
      dense[1] = a + b;
      dense[0] = b ^ c;
      dense[2] = c - a;
    }
    word* spaced = out + (3 * items) + (7 * id);
    spaced[0] = a;
    spaced[1] = b;
    spaced[3] = spaced[in[1] % 2];
    spaced[in[2] % 2] = c;
    spaced[2] = id < 400 ? in[2 * id] : 0;
  });
}

TEST(CpuRewrites, WalksAlongRowsOfAnyLength) {
  expect_as_in_a_loop([](int id, const word* in, word* out, auto) {
    for (int length = 0; length < static_cast<int>(in[0] % 2) + 10; ++length) {
      word sum = 0;
      for (int j = 0; j < length; ++j) sum = (sum * 5) + in[(id * length) + j];
      out[(length * items) + id] = sum;
    }
  });
}

TEST(CpuRewrites, IndicesThatAreOnlyMostlyConsecutiveAreTested) {
  expect_as_in_a_loop([](int id, const word* in, word* out, auto wait) {
    int index = std::abs(id - 41);
    if (in[id] % 64 == 0) {
      out[items + id] = 1;
      index += 7;
    }
    for (word round = 0; round < (in[0] % 2) + 2; ++round) {
      wait();
      if (in[id] % 5 != round) out[id] += in[index];
      index += 100;
    }
  });
}

TEST(CpuRewrites, UpdatesOfOneAddressActAsIfInTurn) {
  struct totals {
    word tickets, bits, left;
    float large;
    double halves[2];
  };
  sycl::queue queue(sycl::cpu_selector_v, rethrow_first);
  const device_array<totals> shared(queue, std::vector<totals>{{0, 0, items, 0x1p24F, {}}});
  const device_array<word> tickets(queue, std::vector<word>(items));
  queue.parallel_for(items, [all = shared.data(), own = tickets.data(), half = items / 2](int id) {
    if (id % 3 == 0) return;
    own[id] = relaxed<word>(all->tickets).fetch_add(2) + 2;
    relaxed<word>(all->bits) |= 1U << (id % 30);
    relaxed<word>(all->left) -= 1;
    relaxed<float>(all->large) += 1; // each is rounded away, as their sum would not be
    relaxed<double>(all->halves[id / half]) += 0.5;
  });
  std::vector<word> drawn = tickets.read();
  std::erase(drawn, 0);
  std::ranges::sort(drawn);
  ASSERT_EQ(drawn.size(), 400U);
  for (std::size_t i = 0; i < drawn.size(); ++i) ASSERT_EQ(drawn[i], 2 * (i + 1));
  const totals found = shared.read()[0];
  EXPECT_EQ(found.bits, 06666666666U);
  EXPECT_EQ(found.left, 200U);
  EXPECT_EQ(found.large, 0x1p24F);
  EXPECT_EQ(found.halves[0], 100);
  EXPECT_EQ(found.halves[1], 100);
}

} // namespace
} // namespace falx::test
