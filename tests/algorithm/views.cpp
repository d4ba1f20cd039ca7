#include "fixture.hpp"

#include <falx/views.hpp>

#include <ranges>
#include <span>

namespace falx::test {
namespace {

ints numbers(int count) {
  ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(Views, SpanOverDeviceMemory) {
  const device_array<int> memory(on_device().queue(), numbers(100));
  const std::span<int> all(memory.data(), memory.size());
  const int factor = 2;
  expect_same(dpl::reduce(on_device(), all.begin(), all.end()), 4950);
  expect_same(
      dpl::ranges::reduce(on_device(), all | std::views::transform([copy = factor](int x) { return copy * x; })), 9900);
}

TEST(Views, DotProductOfAZip) {
  const device_array<float> a(on_device().queue(), 5000, 2.0F);
  const device_array<float> b(on_device().queue(), 4000, 3.0F);
  const auto products = views::zip(a, b) | std::views::transform([](auto pair) {
                          auto [x, y] = pair;
                          return x * y;
                        });
  EXPECT_EQ(dpl::ranges::reduce(on_device(), products, 0.0F), 24000.0F);
}

TEST(Views, AdaptorsAndEndlessInputs) {
  const device_array<int> memory(on_device().queue(), numbers(10));
  const std::span<int> all(memory.data(), memory.size());
  auto view = all | std::views::transform(tripled{}) | std::views::reverse | std::views::drop(2) | std::views::take(4);
  ints out(6, -1);
  const auto stop = dpl::ranges::transform(on_device(), view, std::views::iota(100), out, std::plus<>{});
  expect_same(out, {121, 119, 117, 115, -1, -1});
  EXPECT_TRUE(stop.in1 == view.end() && *stop.in2 == 104);

  dpl::ranges::for_each(on_device(), views::zip(std::views::iota(std::size_t{5}), out), [](auto pair) {
    auto [index, value] = pair;
    value = static_cast<int>(index);
  });
  expect_same(out, {5, 6, 7, 8, 9, 10});
}

TEST(Views, ViewsOfHostContainersAreStaged) {
  const ints values = numbers(10);
  expect_same(dpl::ranges::reduce(on_device(), values | std::views::transform(tripled{})), 135);
  static_assert(std::is_same_v<decltype(dpl::ranges::find(on_device(), numbers(3), 1)), std::ranges::dangling>);
}

struct record {
  int key;
  int rank;
};

TEST(Views, Projections) {
  std::vector<record> records{{3, 0}, {1, 1}, {3, 2}, {2, 3}};
  dpl::ranges::stable_sort(on_device(), records, std::ranges::greater{}, &record::key);
  ints ranks(4);
  dpl::ranges::transform(on_device(), records, ranks, tripled{}, &record::rank);
  expect_same(ranks, {0, 6, 9, 3});
  expect_same(dpl::ranges::find(on_device(), records, 2, &record::key)->rank, 3);

  const std::vector<record> by_key{{1, 0}, {4, 0}};
  const std::vector<record> by_rank{{9, 2}, {0, 5}};
  dpl::ranges::merge(on_device(), by_key, by_rank, records, {}, &record::key, &record::rank);
  expect_same({records[0].key, records[1].key, records[2].key, records[3].key}, {1, 9, 4, 0});
}

TEST(Views, ZipServesTheStandardAlgorithms) {
  ints keys{2, 3, 1};
  std::vector<std::unique_ptr<int>> owners;
  for (const int key : keys) owners.push_back(std::make_unique<int>(10 * key));
  dpl::ranges::sort(dpl::execution::par, views::zip(keys, owners),
                    [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });
  std::ranges::reverse(views::zip(keys, owners));
  expect_same({keys[0], *owners[0], *owners[1], *owners[2]}, {3, 30, 20, 10});
}

} // namespace
} // namespace falx::test
