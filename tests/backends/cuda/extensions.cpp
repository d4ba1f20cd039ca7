#include "fixture.hpp"

#include <dlfcn.h>

namespace falx::test {
namespace {

namespace syclex = sycl::ext::oneapi::experimental;
constexpr auto cuda = sycl::backend::ext_oneapi_cuda;

/// Calls the driver as a library would.
template <class... Arguments> void call_driver(const char* name, Arguments... arguments) {
  ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...), 0) << name;
}

void native_fill(void* memory, std::size_t bytes, CUstream_st* stream) {
  call_driver("cuMemsetD8Async", memory, static_cast<unsigned char>(0), bytes, stream);
}

} // namespace

TEST_F(Cuda, ABarrierJoinsAllStreams) {
  for (std::size_t bytes = 1; bytes <= 20; ++bytes) {
    if (bytes == 11) m_queue.ext_oneapi_submit_barrier();
    fill(bytes);
  }
  for (std::size_t later = 11; later <= 20; ++later)
    for (std::size_t earlier = 1; earlier <= 10; ++earlier) EXPECT_TRUE(fill_of(later).is_after(fill_of(earlier)));
  EXPECT_FALSE(fill_of(13).is_after(fill_of(12)));
}

TEST_F(Cuda, ANativeCommandIsOrderedWithoutWaiting) {
  const sycl::event other = fill(9);
  const sycl::event first = fill(1);
  fake::forget_calls();
  fill(3, {m_queue.submit([&](sycl::handler& commands) {
         commands.depends_on({first, other});
         commands.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle& handle) {
           native_fill(m_memory.data(), 2, handle.get_native_queue<cuda>());
         });
       })});
  EXPECT_EQ(fake::calls("cuStreamWaitEvent").size(), 1U);
  EXPECT_TRUE(fill_of(3).is_after(fill_of(2)));
  EXPECT_TRUE(fake::calls("cuStreamSynchronize").empty() && fake::calls("cuEventSynchronize").empty());
}

TEST_F(Cuda, ANativeCommandMayUseTheStreamOfItsQueue) {
  fake::set_busy(true);
  fill(9);
  const sycl::event first = fill(1);
  const sycl::event native = m_queue.submit([&](sycl::handler& commands) {
    commands.depends_on(first);
    commands.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle& handle) {
      native_fill(m_memory.data(), 2, sycl::get_native<cuda>(m_queue));
      native_fill(m_memory.data(), 3, handle.get_native_queue<cuda>());
    });
  });
  fake_queue().memset(m_memory.data(), 0, 4, native);
  fill(5, {native});
  fake::set_busy(false);
  ASSERT_NE(fill_of(2).stream, fill_of(3).stream);
  EXPECT_TRUE(fill_of(2).is_after(fill_of(1)));
  for (const std::size_t later : {4U, 5U})
    EXPECT_TRUE(fill_of(later).is_after(fill_of(2)) && fill_of(later).is_after(fill_of(3))) << later;
}

TEST_F(Cuda, HandlesBecomeSyclObjects) {
  const sycl::device second = sycl::make_device<cuda>(1);
  EXPECT_EQ(sycl::get_native<cuda>(second), 1);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"make_device", "7"}, [] { sycl::make_device<cuda>(7); }));

  const sycl::queue owner = fake_queue({}, 1);
  CUstream_st* const stream = sycl::get_native<cuda>(owner);
  {
    sycl::queue adopted = sycl::make_queue<cuda>(stream, m_queue.get_context());
    EXPECT_EQ(adopted.get_device(), second);
    native_fill(m_memory.data(), 1, stream);
    const sycl::event made = adopted.memset(m_memory.data(), 0, 2);
    fill(3, {sycl::make_event<cuda>(sycl::get_native<cuda>(made), m_queue.get_context())});
    m_queue.wait();
  }
  EXPECT_TRUE(fill_of(2).is_after(fill_of(1)) && fill_of(3).is_after(fill_of(2)));
  EXPECT_TRUE(fake::calls("cuStreamDestroy_v2").empty());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"make_queue"},
                     [&] { sycl::make_queue<cuda>(stream, sycl::context(m_queue.get_device())); }));
}

TEST_F(Cuda, PriorityReachesTheStream) {
  fake_queue(sycl::ext::oneapi::property::queue::priority_high{});
  EXPECT_EQ(fake::calls("cuStreamCreateWithPriority").at(0).value, -5);
}

TEST_F(Cuda, PeerAccessIsEnabledOnce) {
  const auto all = sycl::device::get_devices();
  EXPECT_TRUE(all[0].ext_oneapi_can_access_peer(all[1]));
  EXPECT_FALSE(all[0].ext_oneapi_can_access_peer(all[1], sycl::ext::oneapi::peer_access::atomics_supported));
  EXPECT_TRUE(
      throws(sycl::errc::feature_not_supported, {"peer"}, [&] { all[0].ext_oneapi_enable_peer_access(all[2]); }));
  all[1].ext_oneapi_enable_peer_access(all[0]);
  EXPECT_EQ(fake::calls("cuCtxEnablePeerAccess").at(0).gpu, 1);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"enabled already"}, [&] { all[1].ext_oneapi_enable_peer_access(all[0]); }));
  all[1].ext_oneapi_disable_peer_access(all[0]);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"disabled already"}, [&] { all[1].ext_oneapi_disable_peer_access(all[0]); }));
}

TEST_F(Cuda, ACommandGraphIsOneGraphOfTheDriver) {
  syclex::command_graph graph(m_queue);
  graph.begin_recording(m_queue);
  const sycl::event top = fill(1);
  fill(2, {top});
  fill(3, {top});
  m_queue.ext_oneapi_submit_barrier();
  m_queue.submit([&](sycl::handler& commands) {
    commands.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle& handle) {
      EXPECT_EQ(sycl::get_native<cuda>(m_queue), handle.get_native_queue<cuda>());
      native_fill(m_memory.data(), 4, handle.get_native_queue<cuda>());
    });
  });
  graph.end_recording();
  const auto runnable = graph.finalize();
  EXPECT_EQ(fake::last_graph(), (std::vector<std::vector<std::size_t>>{{}, {0}, {0}, {0, 1, 2}}));

  fake::forget_calls();
  for (int i = 0; i < 2; ++i) m_queue.ext_oneapi_graph(runnable);
  const auto launches = fake::calls("cuGraphLaunch");
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_TRUE(launches[1].is_after(launches[0]));
  EXPECT_TRUE(fake::calls("cuMemsetD8Async").empty());

  fake::inject("cuMemsetD8Async", 2);
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {}, [&] { graph.finalize(); }));
  EXPECT_EQ(fake::calls("cuStreamEndCapture").size(), 1U);
}

} // namespace falx::test
