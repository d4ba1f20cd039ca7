#define SYCL_SIMPLE_SWIZZLES // for xy(), rgba() and the like
#include <sycl/sycl.hpp>

int main() {
  sycl::float4 v{1, 2, 3, 4.5f};
  v.xy() = v.yx();                   // the right side is read in full first
  v = sycl::select(v, -v, v > 2.5f); // 2, 1, -3, -4.5
  const sycl::int4 whole = v.convert<int, sycl::rounding_mode::rtz>();
  return sycl::all(whole == sycl::int4{2, 1, -3, -4}) ? 0 : 1;
}
