#include "support/support.hpp"

#include <cstdint>

namespace {

template <class A, class B> int sum_of_byte_products(A a, B b) {
  const auto byte = [](auto word, int i) { return static_cast<std::uint32_t>((word << (24 - (8 * i))) >> 24); };
  std::uint32_t total = 7;
  for (int i = 0; i < 4; ++i) total += byte(a, i) * byte(b, i);
  return static_cast<int>(total);
}

[[gnu::noinline]] void four_sums(std::uint32_t a, std::uint32_t b, int* sums) {
  sums[0] = sum_of_byte_products(a, b);
  sums[1] = sum_of_byte_products(static_cast<int>(a), b);
  sums[2] = sum_of_byte_products(a, static_cast<int>(b));
  sums[3] = sum_of_byte_products(static_cast<int>(a), static_cast<int>(b));
}

} // namespace

// Without the pass `shifts`, clang 22 gets three of these wrong for AVX2.
TEST(EverydayCode, UnpacksSignedAndUnsignedBytesSideBySide) {
  sycl::queue queue = falx::test::make_queue();
  const falx::test::device_array<std::uint32_t> words(queue, {1791095845, 4282876139});
  const falx::test::device_array<int> sums(queue, 4);
  queue.single_task([in = words.data(), out = sums.data()] { four_sums(in[0], in[1], out); });
  EXPECT_EQ(sums.read(), (std::vector{80667, 29723, -18405, -3813}));
}

TEST(EverydayCode, DividesWithTheCLibrary) {
  sycl::queue queue = falx::test::make_queue();
  const falx::test::device_array<long long> data(queue, {-7, 2, 0, 0, 0, 0});
  queue.single_task([p = data.data()] {
    const auto narrow = std::div(static_cast<int>(p[0]), static_cast<int>(p[1]));
    p[2] = narrow.quot;
    p[3] = narrow.rem;
    p[4] = std::div(static_cast<long>(p[0]), static_cast<long>(p[1])).quot;
    p[5] = std::div(p[0], p[1]).rem;
  });
  EXPECT_EQ(data.read(), (std::vector<long long>{-7, 2, -3, -1, -3, -1}));
}

TEST(EverydayCode, SearchesAndCopiesText) {
  sycl::queue queue = falx::test::make_queue();
  const falx::test::device_array<char> text(queue,
                                            std::vector<char>{'a', 'b', 'a', 0, 'x', 'x', 'x', 'x', 'x', 'x', 'x'});
  const falx::test::device_array<long> places(queue, 4);
  queue.single_task([p = text.data(), out = places.data()] {
    out[0] = std::strchr(p, p[1]) - p;
    out[1] = std::strrchr(p, p[0]) - p;
    out[2] = std::strchr(p, p[4]) == nullptr;
    std::strncpy(p + 4, p + 1, static_cast<std::size_t>(out[1]) + 2);
    std::strcpy(p + 8, p + 1); // NOLINT(*insecureAPI*): it is the subject
    out[3] = static_cast<long>(strnlen(p, static_cast<std::size_t>(out[1])));
  });
  EXPECT_EQ(places.read(), (std::vector<long>{1, 2, 1, 2}));
  EXPECT_EQ(text.read(), (std::vector<char>{'a', 'b', 'a', 0, 'b', 'a', 0, 0, 'b', 'a', 0}));
}
