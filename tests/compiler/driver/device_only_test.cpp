// Kernels see __SYCL_DEVICE_ONLY__ on every device, and the host does not.
#include "device_only.hpp"

#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>
#include <support/support.hpp>

namespace {

#ifdef FALX_DETAIL_FRONTEND
constexpr int in_kernel = on_device;
#else
constexpr int in_kernel = on_host; // the build has warned of it
#endif

class DeviceOnly : public testing::Test {
protected:
  sycl::queue m_queue = falx::test::make_queue({sycl::property::queue::in_order()});
  falx::test::device_array<int> m_out{m_queue, 4, 0};
};

TEST_F(DeviceOnly, EveryKindOfKernelGetsTheDevicesBody) {
  int* out = m_out.data();
  m_queue.single_task([=] { out[0] = where(); });
  m_queue.parallel_for(1, [=](sycl::id<1>) { out[1] = where(); });
  m_queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    const int sum = sycl::reduce_over_group(item.get_group(), where(), sycl::plus<>());
    if (item.get_group().leader()) out[2] = sum;
  });
  m_queue.parallel_for(sycl::range(100), sycl::reduction(out + 3, sycl::plus<>()),
                       [](sycl::id<1>, auto& sum) { sum += where(); });
  EXPECT_EQ(m_out.read(), (std::vector{in_kernel, in_kernel, 64 * in_kernel, 100 * in_kernel}));
  EXPECT_EQ(where(), on_host);
  EXPECT_EQ(where_on_other_host(), on_host);
}

TEST_F(DeviceOnly, AnAlgorithmGoesByItsPolicy) {
  namespace dpl = oneapi::dpl;
  const auto ask = [](int) { return where(); };
  const std::vector<int> values(4);
  EXPECT_EQ(dpl::transform_reduce(dpl::execution::make_device_policy(m_queue), m_out.begin(), m_out.end(), 0,
                                  std::plus<>(), ask),
            4 * in_kernel);
  EXPECT_EQ(dpl::transform_reduce(dpl::execution::par, values.begin(), values.end(), 0, std::plus<>(), ask),
            4 * on_host);
}

TEST_F(DeviceOnly, AFunctionOfAnotherFileHasBothBodies) {
  m_queue.single_task([out = m_out.data()] { *out = where_in_other_file(); });
  EXPECT_EQ(m_out.read()[0], in_kernel);
  EXPECT_EQ(where_in_other_file(), on_host);
}

constexpr sycl::specialization_id<int> factor(1);
sycl::ext::oneapi::experimental::device_global<int> total;

TEST_F(DeviceOnly, VariablesAndConstantsAreOneInBothPasses) {
  int value = 5;
  m_queue.copy(&value, total);
  m_queue.submit([](sycl::handler& commands) {
    commands.set_specialization_constant<factor>(10);
    commands.single_task(
        [](sycl::kernel_handler constants) { total += where() * constants.get_specialization_constant<factor>(); });
  });
  m_queue.copy(total, &value).wait();
  EXPECT_EQ(value, 5 + (10 * in_kernel));
}

} // namespace
