// The extensions to the host's classes.
#include "common.hpp"

#include <algorithm>
#include <thread>

TEST(FilterSelector, ChoosesByBackendTypeAndNumber) {
  const sycl::device cpu = sycl::device().is_cpu() ? sycl::device() : sycl::device(sycl::cpu_selector_v);
  const std::vector<sycl::device> cpus = sycl::device::get_devices(sycl::info::device_type::cpu);
  for (const char* filters : {"cpu", "level_zero:gpu:1,host"})
    EXPECT_EQ(sycl::device(oneapi_ext::filter_selector(filters)), cpu) << filters;
  EXPECT_EQ(sycl::device(oneapi_ext::filter_selector("cpu:0")), cpus.front());
  const auto of_opencl = std::ranges::find(cpus, sycl::backend::opencl, &sycl::device::get_backend);
  EXPECT_EQ(sycl::device(oneapi_ext::filter_selector("opencl:cpu")), of_opencl != cpus.end() ? *of_opencl : cpu);
  EXPECT_EQ(oneapi_ext::filter_selector("0").select_device(), sycl::device::get_devices().front());
  EXPECT_TRUE(throws(sycl::errc::runtime, {},
                     [&] { sycl::device(oneapi_ext::filter_selector("cpu:" + std::to_string(cpus.size()))); }));
  for (const char* filters : {"", "cpu,", "cpu:gpu", "tpu", "0:1", "-1", "1x"})
    EXPECT_TRUE(throws(sycl::errc::runtime, {"cannot read"}, [&] { oneapi_ext::filter_selector{filters}; })) << filters;
}

TEST(CurrentDevice, BelongsToAThread) {
  const sycl::device cpu(sycl::cpu_selector_v);
  std::thread([&] {
    experimental::this_thread::set_current_device(cpu);
    EXPECT_EQ(experimental::this_thread::get_current_device(), cpu);
  }).join();
  EXPECT_EQ(experimental::this_thread::get_current_device(), sycl::device());
}

TEST(AccessorProperties, AreAPartOfTheType) {
  using oneapi_ext::accessor_property_list, oneapi_ext::no_alias, oneapi_ext::no_offset;
  namespace property = oneapi_ext::property;
  sycl::queue queue = make_queue();
  values data{1, 2, 3};
  sycl::buffer from(data);
  sycl::buffer<int> to(3);
  const sycl::accessor placeholder(from, sycl::read_only, accessor_property_list{no_offset, no_alias});
  queue.submit([&](sycl::handler& commands) {
    commands.require(placeholder);
    const sycl::accessor fresh(to, commands, accessor_property_list{no_alias, sycl::no_init});
    using unaliased = decltype(sycl::accessor(to, commands, accessor_property_list{no_alias}));
    using both = decltype(sycl::accessor(to, commands, accessor_property_list{no_alias, no_offset}));
    static_assert(unaliased::has_property<property::no_alias>() && !unaliased::has_property<property::no_offset>());
    static_assert(both::get_property<property::no_offset>() == no_offset);
    static_assert(!std::is_convertible_v<both, unaliased>);
    const unaliased out = fresh;
    EXPECT_TRUE(out.has_property<sycl::property::no_init>());
    commands.parallel_for(3, [=](sycl::id<1> i) { out[i] = 2 * placeholder[i]; });
  });
  const sycl::host_accessor result(to);
  EXPECT_EQ(values(result.begin(), result.end()), (values{2, 4, 6}));
}

TEST(WeakObject, ExpiresWithTheLastCopy) {
  int written = 1;
  oneapi_ext::weak_object<sycl::buffer<int>> weak;
  EXPECT_TRUE(weak.expired());
  {
    sycl::buffer<int> one(&written, 1);
    weak = one;
    EXPECT_EQ(weak.lock(), one);
    const sycl::host_accessor element(one);
    EXPECT_EQ(oneapi_ext::weak_object(element).lock()[0], 1);
    element[0] = 2;
  }
  EXPECT_EQ(written, 2);
  EXPECT_TRUE(weak.expired());
  EXPECT_FALSE(weak.try_lock());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"try_lock"}, [&] { weak.lock(); }));
}

TEST(WeakObject, OrdersByOwner) {
  const auto check = []<class T>(const T& one, const T& other) {
    const oneapi_ext::weak_object weak(one);
    EXPECT_EQ(weak.lock(), one);
    EXPECT_FALSE(weak.owner_before(one) || one.ext_oneapi_owner_before(weak));
    EXPECT_NE(oneapi_ext::owner_less<T>()(weak, other), other.ext_oneapi_owner_before(one));
  };
  sycl::queue queue = make_queue();
  check(queue, make_queue());
  check(queue.get_context(), sycl::context());
  check(queue.single_task([] {}), sycl::event());
  EXPECT_EQ(oneapi_ext::weak_object(queue.get_device()).lock(), queue.get_device());
}

TEST(ImmediateCommandList, IsAHintThatMayNotBeContradicted) {
  using namespace sycl::ext::intel::property::queue;
  EXPECT_TRUE(make_queue(no_immediate_command_list()).has_property<no_immediate_command_list>());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"contradict"},
                     [] { make_queue({immediate_command_list(), no_immediate_command_list()}); }));
}
