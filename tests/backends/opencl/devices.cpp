// The OpenCL back end on a real driver. FALX_DEVICE is opencl.
#include "support/support.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <gmock/gmock.h>

#include <cassert>
#include <cstdlib>
#include <numeric>

namespace falx::test {
namespace {

using ::testing::Each;
constexpr sycl::backend opencl = sycl::backend::opencl;

TEST(OpenClDevices, AreTheDefaultOnlyIfAskedFor) {
  EXPECT_EQ(sycl::device().get_backend(), opencl);
  EXPECT_EQ(sycl::device(sycl::ext::oneapi::filter_selector("opencl")).get_backend(), opencl);
  EXPECT_EQ(sycl::device(sycl::cpu_selector_v).get_backend(), sycl::backend::ext_falx_cpu);
  for (const char* wanted : {"", "cpu"}) {
    setenv("FALX_DEVICE", wanted, 1);
    EXPECT_NE(sycl::device().get_backend(), opencl) << wanted;
  }
  setenv("FALX_DEVICE", "opencl", 1);
}

TEST(OpenClDevices, GiveTheDriversFacts) {
  const sycl::device device;
  cl_ulong local_bytes = 0;
  ASSERT_EQ(clGetDeviceInfo(sycl::get_native<opencl>(device), CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes,
                            &local_bytes, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(device.get_info<sycl::info::device::local_mem_size>(), local_bytes);
  EXPECT_EQ(device.get_info<sycl::info::device::profile>(), "FULL_PROFILE");
  EXPECT_FALSE(device.has(sycl::aspect::ext_oneapi_tangle));
}

TEST(OpenClInterop, ObjectsGoThereAndBack) {
  sycl::queue queue = make_queue();
  EXPECT_EQ(sycl::make_device<opencl>(sycl::get_native<opencl>(queue.get_device())), queue.get_device());
  const sycl::platform platform = queue.get_device().get_platform();
  EXPECT_EQ(sycl::make_platform<opencl>(sycl::get_native<opencl>(platform)), platform);
  cl_context context = sycl::get_native<opencl>(queue.get_context());
  EXPECT_EQ(sycl::make_context<opencl>(context).get_platform(), platform);

  cl_command_queue own =
      clCreateCommandQueueWithProperties(context, sycl::get_native<opencl>(queue.get_device()), nullptr, nullptr);
  sycl::queue adopted = sycl::make_queue<opencl>(own, queue.get_context());
  cl_command_queue again = sycl::get_native<opencl>(adopted);
  EXPECT_EQ(again, own);
  // All the program's references may go.
  clReleaseCommandQueue(again);
  clReleaseCommandQueue(own);
  cl_event gate = clCreateUserEvent(context, nullptr);
  clReleaseContext(context);

  const device_array<int> numbers(queue, 100, 1);
  const sycl::event filled = adopted.fill(numbers.data(), 7, 100, sycl::make_event<opencl>(gate, queue.get_context()));
  EXPECT_NE(filled.get_info<sycl::info::event::command_execution_status>(), sycl::info::event_command_status::complete);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  const std::vector<cl_event> ends = sycl::get_native<opencl>(filled);
  ASSERT_EQ(clWaitForEvents(static_cast<cl_uint>(ends.size()), ends.data()), CL_SUCCESS);
  for (cl_event each : ends) clReleaseEvent(each);
  EXPECT_THAT(numbers.read(), Each(7));
}

TEST(OpenClInterop, RefusesAnotherContext) {
  cl_device_id device = sycl::get_native<opencl>(sycl::device());
  cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"make_context", "get_native"}, [&] { sycl::make_context<opencl>(other); }));
  cl_event event = clCreateUserEvent(other, nullptr);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"another context"},
                     [&] { sycl::make_event<opencl>(event, make_queue().get_context()); }));
  clReleaseEvent(event);
  clReleaseContext(other);
}

TEST(OpenClQueues, ShareBuffersAndEventsWithTheCpu) {
  std::array queues{make_queue(), sycl::queue(sycl::cpu_selector_v)};
  std::vector<unsigned> values(1000, 1);
  {
    sycl::buffer<unsigned> buffer(values);
    for (unsigned turn = 0; turn < 6; ++turn)
      queues[turn % 2].submit([&](sycl::handler& commands) {
        const sycl::accessor all(buffer, commands);
        commands.parallel_for(1000, [=](sycl::id<1> i) { all[i] = (10 * all[i]) + turn; });
      });
  }
  EXPECT_THAT(values, Each(1012345U));

  const device_array<unsigned> far(queues[0], 1000);
  const sycl::event written = queues[1].fill(values.data(), 5U, 1000);
  const sycl::event fetched = queues[0].copy(values.data(), far.data(), 1000, written);
  queues[1].fill(values.data(), 6U, 1000, fetched).wait();
  EXPECT_THAT(far.read(), Each(5U));
}

TEST(OpenClQueues, GoOnAfterAKernelHasFailed) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 300, 0);
  const auto run = [&, data = out.data()]([[maybe_unused]] std::size_t culprit) {
    queue.parallel_for(300, [=](sycl::id<1> i) {
      assert(i != culprit);
      data[i] = 1;
    });
    queue.wait_and_throw();
  };
  EXPECT_TRUE(throws(sycl::errc::kernel, {"i != culprit", "work-item 37"}, [&] { run(37); }));
  EXPECT_TRUE(throws(sycl::errc::kernel, {"work-item 299"}, [&] { run(299); }));
  run(300);
  EXPECT_THAT(out.read(), Each(1));
}

TEST(OpenClProcess, KeepsAStaticBuffersDataAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    static int value = 0;
    std::atexit([] { std::_Exit(value); });
    static sycl::buffer<int> buffer(&value, 1);
    make_queue().submit([&](sycl::handler& commands) { commands.fill(sycl::accessor(buffer, commands), 42); });
    std::exit(0);
  };
  EXPECT_EXIT(leave(), ::testing::ExitedWithCode(42), "");
}

} // namespace
} // namespace falx::test
