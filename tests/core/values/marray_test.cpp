#include <support/values.hpp>

#include <numeric>

namespace falx::test::marray_tests {

using five = sycl::marray<int, 5>;
using flags = sycl::marray<bool, 5>;

static_assert(sizeof(sycl::mfloat3) == 12 && alignof(sycl::mdouble4) == 8 &&
              sizeof(sycl::marray<sycl::mint2, 3>) == 24);
static_assert(std::is_trivially_copyable_v<five> && !std::is_constructible_v<five, int, int>);
static_assert(five(1, sycl::mint3(2), 3)[4] == 3 && five()[2] == 0);
static_assert(sycl::known_identity_v<sycl::multiplies<>, five>[4] == 1 &&
              sycl::known_identity_v<sycl::logical_and<>, flags>[4]);

TEST(Marray, HasElementwiseOperators) {
  check_on_device([](checker check) {
    five a = check.opaque(five(1, 2, 3, 4, 5));
    check(same_elements(a * a - 1, five(0, 3, 8, 15, 24)) && same_elements(1 << a, five(2, 4, 8, 16, 32)));
    const flags large = a >= 3;
    check(same_elements(large, flags(false, false, true, true, true)) && same_elements(!large, a < 3));
    check(same_elements(sycl::logical_and<flags>{}(large, a != 4), flags(false, false, true, false, true)));
    check(same_elements(sycl::maximum<five>{}(a, 6 - a), five(5, 4, 3, 4, 5)));
    a /= a[1];
    check(std::accumulate(a.begin(), a.end(), 0) == 6);
    a = 7;
    const int single = sycl::marray<int, 1>(a[4]) + 1;
    check(single == 8);
  });
}

} // namespace falx::test::marray_tests
