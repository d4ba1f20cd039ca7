// Kernel attributes and kernel properties, at the launch.
#include <support/support.hpp>

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using falx::test::throws;
using sycl::errc;

class Attributes : public testing::Test {
protected:
  template <class... Arguments> void launch(std::size_t local, const Arguments&... arguments) {
    m_queue.parallel_for(sycl::nd_range<1>(local, local), arguments...).wait_and_throw();
  }

  /// The kernel runs with work-groups of `size`, and of no other.
  template <class... Arguments> void expect_size(std::size_t size, const Arguments&... arguments) {
    launch(size, arguments...);
    EXPECT_TRUE(throws(errc::nd_range, {std::to_string(size) + "},", "{7}"}, [&] { launch(7, arguments...); }));
  }

  sycl::queue m_queue = falx::test::make_queue();
};

constexpr auto nothing = [](sycl::nd_item<1>) {};

struct with_own_properties {
  void operator()(sycl::nd_item<1>) const {}
  auto get(ext::properties_tag) const { return ext::properties{ext::work_group_size<48>, ext::sub_group_size<32>}; }
};

static_assert(ext::work_group_size<2, 3>[1] == 3 && ext::sub_group_size<8>.value == 8);
static_assert(ext::device_has<sycl::aspect::fp16>.value[0] == sycl::aspect::fp16);
static_assert(ext::work_group_size<2> == ext::work_group_size<2> && ext::work_group_size<2> != ext::work_group_size<3>);

TEST_F(Attributes, PropertiesOfTheLaunchOrTheKernelAreChecked) {
  expect_size(64, ext::properties{ext::work_group_size<64>, ext::work_group_size_hint<8>}, nothing);
  expect_size(48, with_own_properties());
  launch(16, ext::properties{ext::max_work_group_size<16>}, nothing);
  EXPECT_TRUE(throws(errc::nd_range, {"{16}", "{17}"},
                     [&] { launch(17, ext::properties{ext::max_work_group_size<16>}, nothing); }));
  EXPECT_TRUE(throws(errc::nd_range, {"at most 16"},
                     [&] { launch(17, ext::properties{ext::max_linear_work_group_size<16>}, nothing); }));
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"sub-groups of 3"},
                     [&] { launch(3, ext::properties{ext::sub_group_size<3>}, nothing); }));
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"aspect"}, [&] {
    m_queue.single_task(ext::properties{ext::device_has<sycl::aspect::cpu, sycl::aspect::gpu>}, [] {});
  }));
}

TEST_F(Attributes, AReductionKeepsItsProperties) {
  const falx::test::device_array<int> sum(m_queue, 1, 0);
  expect_size(40, ext::properties{ext::work_group_size<40>}, sycl::reduction(sum.data(), sycl::plus<>()),
              [](sycl::nd_item<1>, auto& total) { total += 1; });
  EXPECT_EQ(sum.read()[0], 40);
}

TEST_F(Attributes, AHierarchicalKernelGetsTheSizeThatItRequires) {
  const falx::test::device_array<std::size_t> size(m_queue, 1, 0);
  m_queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(1, 1), ext::properties{ext::work_group_size<2, 5>},
                                     [out = size.data()](sycl::group<2> group) { *out = group.get_local_range(1); });
  });
  EXPECT_EQ(size.read()[0], 5U);
}

// Other compilers ignore attributes.
#ifdef FALX_DETAIL_FRONTEND

template <int Size> struct before_the_name {
  [[sycl::reqd_work_group_size(2 * Size)]] void operator()(sycl::nd_item<1>) const {}
};

template <class T> struct after_the_parameters {
  static constexpr int size = sizeof(T);
  void operator()(sycl::nd_item<1>) const noexcept [[sycl::reqd_work_group_size(size + 1)]] {}
  void operator()(sycl::nd_item<2>) const [[sycl::reqd_work_group_size(2, size)]];
};
template <class T> void after_the_parameters<T>::operator()(sycl::nd_item<2>) const {}

struct inheriting : after_the_parameters<double> {};

TEST_F(Attributes, StandInEitherPlaceOfAFunctionObject) {
  expect_size(10, before_the_name<5>());
  expect_size(5, after_the_parameters<int>());
  expect_size(9, inheriting());
  m_queue.parallel_for(sycl::nd_range<2>({2, 4}, {2, 4}), after_the_parameters<int>()).wait();
  EXPECT_TRUE(throws(errc::nd_range, {"{2,4}", "{4,2}"},
                     [&] { m_queue.parallel_for(sycl::nd_range<2>({4, 2}, {4, 2}), after_the_parameters<int>()); }));
}

template <class A, class B> constexpr int bytes_of_both = sizeof(A) + sizeof(B);

template <int N> struct launcher {
  template <class T> static auto make() {
    constexpr int doubled = 2 * N;
    using wide = std::array<T, doubled>;
    return [](auto more) {
      const int sum = doubled + decltype(more)::value;
      return [](auto) [[sycl::reqd_work_group_size(sum + bytes_of_both<wide, char> + decltype(more)::value)]] {};
    }(std::integral_constant<int, 100>());
  }
};

TEST_F(Attributes, FollowTemplateParametersAndLocalConstants) {
  expect_size(106 + 13 + 100, launcher<3>::make<short>());
  expect_size(102 + 9 + 100, launcher<1>::make<int>());
  constexpr int local = 14;
  expect_size(14, [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(local)]] {});
  expect_size(12, [](sycl::nd_item<1>) [[using sycl: device_has(), reqd_work_group_size(1, 1, 12)]] {});
  launch(32, [](sycl::nd_item<1>) __attribute__((intel_reqd_sub_group_size(32))) {});
}

TEST_F(Attributes, WhatTheDeviceLacksBuildsAndIsRefusedAtTheLaunch) {
  const auto refused = [&](const char* text, const auto& kernel) {
    return throws(errc::kernel_not_supported, {text}, [&] { launch(96, kernel); });
  };
  EXPECT_TRUE(refused("sub-groups of 3", [](sycl::nd_item<1>) [[intel::reqd_sub_group_size(3)]] {}));
  EXPECT_TRUE(refused("{1000000}", [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(1'000'000)]] {}));
  EXPECT_TRUE(refused("smaller size", [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(SIZE_MAX, 2)]] {}));
  EXPECT_TRUE(
      refused("aspect", [](sycl::nd_item<1>) [[sycl::device_has(sycl::aspect::fp64, sycl::aspect::custom)]] {}));
}

class described_kernel;
class impossible_kernel;

TEST_F(Attributes, AreKernelInformation) {
  const sycl::nd_range<2> space({2, 8}, {2, 8});
  m_queue.parallel_for<described_kernel>(
      space, [](sycl::nd_item<2>) [[sycl::reqd_work_group_size(2, 8), sycl::reqd_sub_group_size(32)]] {});
  const sycl::device where = m_queue.get_device();
  const sycl::kernel kernel = sycl::get_kernel_bundle<sycl::bundle_state::executable>(m_queue.get_context())
                                  .get_kernel(sycl::get_kernel_id<described_kernel>());
  namespace info = sycl::info::kernel_device_specific;
  EXPECT_EQ(kernel.get_info<info::compile_work_group_size>(where), sycl::range<3>(2, 8, 1));
  EXPECT_EQ(kernel.get_info<info::compile_sub_group_size>(where), 32U);
  EXPECT_EQ(kernel.get_info<info::work_group_size>(where), 16U);
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::attributes>(), "reqd_work_group_size(2,8) reqd_sub_group_size(32)");

  EXPECT_ANY_THROW(m_queue.single_task<impossible_kernel>([]() [[sycl::device_has(sycl::aspect::custom)]] {}));
  EXPECT_FALSE(sycl::is_compatible<impossible_kernel>(where));
}

#endif

} // namespace
