#include "common.hpp"

#include <algorithm>
#include <unordered_set>

namespace info = sycl::info;

TEST(Devices, EveryDeviceIsOnExactlyOnePlatform) {
  std::vector<sycl::device> found;
  for (const sycl::platform& platform : sycl::platform::get_platforms()) {
    for (const sycl::device& device : platform.get_devices()) {
      EXPECT_EQ(device.get_platform(), platform);
      found.push_back(device);
    }
  }
  EXPECT_EQ(found, sycl::device::get_devices());
  EXPECT_EQ(std::unordered_set(found.begin(), found.end()).size(), found.size());
}

TEST(Devices, DescriptorsAgreeWithEachOther) {
  const sycl::device device;
  EXPECT_FALSE(device.get_info<info::device::name>().empty());
  EXPECT_EQ(device.has(sycl::aspect::gpu), device.get_info<info::device::device_type>() == info::device_type::gpu);
  EXPECT_EQ(device.get_info<info::device::max_work_item_sizes<1>>()[0],
            device.get_info<info::device::max_work_item_sizes<3>>()[2]);
  EXPECT_THAT(device.get_info<info::device::sub_group_sizes>(), testing::ElementsAre(32, 8, 16));
  for (const sycl::aspect aspect : device.get_info<info::device::aspects>()) EXPECT_TRUE(device.has(aspect));
  EXPECT_FALSE(device.has(sycl::aspect::emulated));
  static_assert(sycl::all_devices_have_v<sycl::aspect::image> && !sycl::any_device_has_v<sycl::aspect::emulated>);
  // An OpenCL device may lack it.
  static_assert(sycl::all_devices_have_v<sycl::aspect::fp64> !=
                contains(falx::detail::file_formats, falx::detail::image_format::spirv));
  EXPECT_LE(sycl::all_devices_have_v<sycl::aspect::ext_oneapi_bindless_images>,
            device.has(sycl::aspect::ext_oneapi_bindless_images));
  if (device.is_cpu()) return;
  EXPECT_TRUE(throws(errc::feature_not_supported, {"partitioned"},
                     [&] { device.create_sub_devices<info::partition_property::partition_equally>(2); }));
}

TEST(Selectors, ChooseTheHighestScore) {
  EXPECT_EQ(sycl::device(sycl::default_selector_v), sycl::device());
  EXPECT_EQ(sycl::device(sycl::aspect_selector()), sycl::device());
  EXPECT_TRUE(sycl::device(sycl::cpu_selector_v).is_cpu());
  EXPECT_TRUE(sycl::device(sycl::aspect_selector({sycl::aspect::fp64}, {sycl::aspect::gpu})).is_cpu());
  EXPECT_TRUE(sycl::device([](const sycl::device& device) { return device.is_cpu() ? 2 : 1; }).is_cpu());
}

TEST(Selectors, NoMatchIsAnErrorThatListsTheDevices) {
  const std::string cpu = sycl::device(sycl::cpu_selector_v).get_info<info::device::name>();
  EXPECT_TRUE(throws(errc::runtime, {"no device", cpu}, [] { return sycl::queue(sycl::accelerator_selector_v); }));
  EXPECT_TRUE(throws(errc::runtime, {}, [] { return sycl::device(sycl::aspect_selector<sycl::aspect::emulated>()); }));
}

TEST(Contexts, QueuesShareTheDefaultOne) {
  EXPECT_EQ(sycl::queue().get_context(), sycl::platform().khr_get_default_context());
  EXPECT_NE(sycl::context(), sycl::context());
  EXPECT_TRUE(throws(errc::invalid, {"empty"}, [] { return sycl::context(std::vector<sycl::device>()); }));
}

TEST(Contexts, TravelWithExceptions) {
  const sycl::context context;
  EXPECT_EQ(sycl::exception(context, errc::build, "text").get_context(), context);
  EXPECT_TRUE(throws(errc::invalid, {"has_context"}, [] { sycl::exception(errc::build).get_context(); }));
}
