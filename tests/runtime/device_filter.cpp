#include "runtime/devices/filter.hpp"

#include "support/support.hpp"

#include <algorithm>

namespace {

/// Which of the CPU, GPU 0 and GPU 1 pass, as "c01".
std::string passing(std::string_view selector) {
  using falx::detail::device_kind;
  std::string names;
  for (const char name : {'c', '0', '1'}) {
    falx::detail::device each;
    each.kind = name == 'c' ? device_kind::cpu : device_kind::gpu;
    each.backend = name == 'c' ? sycl::backend::ext_falx_cpu : sycl::backend::ext_oneapi_cuda;
    each.ordinal = name == '1' ? 1 : 0;
    if (falx::detail::passes_filter(selector, each)) names += name;
  }
  return names;
}

TEST(DeviceFilter, Accepts) {
  EXPECT_EQ(passing(""), "c01");
  EXPECT_EQ(passing("*:*"), "c01");
  EXPECT_EQ(passing("*:cpu"), "c");
  const bool has_opencl =
      std::ranges::count(sycl::platform::get_platforms(), sycl::backend::opencl, &sycl::platform::get_backend) != 0;
  EXPECT_EQ(passing("OpenCL:CPU"), has_opencl ? "" : "c");
  EXPECT_EQ(passing("cuda:*"), "01");
  EXPECT_EQ(passing("cuda:1"), "1");
  EXPECT_EQ(passing("cuda:0,1"), "01");
  EXPECT_EQ(passing("cuda:0;native_cpu:*"), "c0");
  EXPECT_EQ(passing("level_zero:gpu"), "");
}

TEST(DeviceFilter, Discards) {
  EXPECT_EQ(passing("!cuda:*"), "c");
  EXPECT_EQ(passing("cuda:*;!cuda:0"), "1");
}

TEST(DeviceFilter, NamesWhatItCannotRead) {
  for (const auto& [selector, part] :
       {std::pair{"gpu", "\"gpu\""}, {"cuda:", "\"cuda:\""}, {"metal:*", "\"metal\""}, {"hip:1x", "\"1x\""}})
    EXPECT_TRUE(falx::test::throws(sycl::errc::invalid, {"ONEAPI_DEVICE_SELECTOR", part}, [&] { passing(selector); }));
}

} // namespace
