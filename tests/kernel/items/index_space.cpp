#include "support/support.hpp"

#include <falx/core/divisor.hpp>

#include <random>

namespace {

static_assert(sycl::id{1, 2} + sycl::range{3, 4} == sycl::id{4, 6});
static_assert((7 - sycl::id{1, 2, 3}) % 4 == sycl::id{2, 1, 0});
static_assert((sycl::range{1, 5} < 3) == sycl::range{1, 0});
static_assert(sycl::range{2, 3, 4}.size() == 24);
static_assert(sycl::id{3} * 0.5F == 1.5F && sycl::id{3} == 3 && sycl::id{3} != 3.5);
static_assert(!std::is_convertible_v<sycl::id<2>, std::size_t> && !std::is_convertible_v<std::size_t, sycl::id<2>>);

TEST(Divisor, EqualsDivision) {
  std::mt19937_64 random(1); // NOLINT(*-random-generator-seed, cert-*)
  for (int round = 0; round < 20000; ++round) {
    const std::uint64_t by = std::max<std::uint64_t>(random() >> (round % 64), 1);
    for (const std::uint64_t value : {random() >> (random() % 64), by - 1, by, UINT64_MAX})
      ASSERT_EQ(value / falx::detail::divisor(by), value / by) << value << " / " << by;
  }
}

} // namespace
