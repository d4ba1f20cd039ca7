#include "common.hpp"

#include <dlfcn.h>

#include <memory>

constexpr auto cuda = sycl::backend::ext_oneapi_cuda;

TEST(HostTask, SeesTheDataWhateverTheAccessorsTarget) {
  sycl::queue queue = make_queue();
  const values zero(1);
  sycl::buffer data(zero.begin(), zero.end());
  const sycl::accessor placeholder(data);
  add(queue, data, 1);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor on_host(data, commands, sycl::read_write_host_task);
    commands.host_task([=, factor = std::make_unique<int>(10)] { on_host[0] *= *factor; });
  });
  add(queue, data, 2);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor on_device(data, commands);
    commands.require(placeholder);
    commands.host_task([=] { on_device[0] = placeholder[0] * 10; });
  });
  add(queue, data, 3);
  EXPECT_EQ(contents(data), values{123});
}

TEST(HostTask, InteropGivesTheStreamAndThePointers) {
  sycl::queue queue = make_queue();
  sycl::buffer<int> data(4);
  queue.fill(sycl::accessor(data), 1);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor part(data, commands, sycl::range(2), sycl::id(1));
    commands.host_task([=](const sycl::interop_handle& handle) {
      const unsigned long long start = handle.get_native_mem<cuda>(part);
      using set_function = int (*)(unsigned long long, unsigned, std::size_t, CUstream_st*);
      const auto set = reinterpret_cast<set_function>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemsetD32Async"));
      EXPECT_EQ(set(start + sizeof(int), 7, 2, handle.get_native_queue<cuda>()), 0);
      EXPECT_EQ(handle.get_native_device<cuda>(), sycl::get_native<cuda>(queue.get_device()));
      EXPECT_EQ(handle.get_native_context<cuda>(), sycl::get_native<cuda>(queue.get_context()));
    });
  });
  if (queue.get_backend() == cuda) {
    EXPECT_EQ(contents(data), (values{1, 7, 7, 1}));
    queue.wait_and_throw();
  } else {
    EXPECT_TRUE(throws(errc::backend_mismatch, {"get_backend"}, [&] { queue.wait_and_throw(); }));
  }
}
