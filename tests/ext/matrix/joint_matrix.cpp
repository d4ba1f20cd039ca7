#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace falx::test {
namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using namespace syclex::matrix;
using sycl::half;
using sycl::sub_group;
using sycl::ext::oneapi::bfloat16;
using tf32 = precision::tf32;

constexpr layout by_rows = layout::row_major;
constexpr layout by_columns = layout::col_major;
constexpr std::size_t stride = 48;
constexpr std::size_t room = stride * 32;

template <class T> using stored = std::conditional_t<std::is_same_v<T, tf32>, float, T>;

constexpr std::size_t at(layout order, std::size_t row, std::size_t column) {
  return order == by_rows ? (row * stride) + column : (column * stride) + row;
}

/// Whole numbers, so that every sum is exact in every type. Bytes take their whole range.
template <class T> std::vector<T> random_values(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> values(room);
  for (T& value : values)
    value = static_cast<T>(sizeof(T) == 1 ? static_cast<int>(random() % 256) : static_cast<int>(random() % 15) - 7);
  return values;
}

template <class T> auto global(T* pointer) {
  return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::no>(pointer);
}

template <class T> std::vector<double> as_doubles(const std::vector<T>& values) {
  std::vector<double> wide(values.size());
  std::ranges::transform(values, wide.begin(), [](T value) { return static_cast<double>(value); });
  return wide;
}

struct shape {
  std::size_t m, n, k;
};

/// Once from global memory with C by rows, and once with the operands in local memory and C by columns.
template <shape Shape, layout LayoutA, layout LayoutB, class A, class B, class C, class D = C> void expect_product() {
  sycl::queue queue = make_queue();
  const device_array<stored<A>> a(queue, random_values<stored<A>>(1));
  const device_array<stored<B>> b(queue, random_values<stored<B>>(2));
  const device_array<C> c(queue, random_values<C>(3));
  const auto left = as_doubles(a.read());
  const auto right = as_doubles(b.read());
  const auto start = as_doubles(c.read());
  for (const layout order : {by_rows, by_columns}) {
    const device_array<D> d(queue, room, D{1});
    queue.submit([&](sycl::handler& commands) {
      const sycl::local_accessor<stored<A>> local_a(room, commands);
      const sycl::local_accessor<stored<B>> local_b(room, commands);
      commands.parallel_for(sycl::nd_range<1>(32, 32), [=, a = a.data(), b = b.data(), c = c.data(),
                                                        d = d.data()](sycl::nd_item<1> item) {
        const sub_group group = item.get_sub_group();
        joint_matrix<sub_group, A, use::a, Shape.m, Shape.k, LayoutA> x;
        joint_matrix<sub_group, B, use::b, Shape.k, Shape.n, LayoutB> y;
        joint_matrix<sub_group, C, use::accumulator, Shape.m, Shape.n> z;
        joint_matrix<sub_group, D, use::accumulator, Shape.m, Shape.n> result;
        if (order == by_rows) {
          joint_matrix_prefetch<Shape.m, Shape.k>(group, a, stride, LayoutA);
          joint_matrix_load(group, x, global(a), stride);
          joint_matrix_load(group, y, global(b), stride);
        } else {
          for (std::size_t i = item.get_local_id(0); i < room; i += 32) {
            local_a[i] = a[i];
            local_b[i] = b[i];
          }
          sycl::group_barrier(group);
          joint_matrix_load(group, x, local_a.template get_multi_ptr<sycl::access::decorated::no>(), stride);
          joint_matrix_load(group, y, local_b.template get_multi_ptr<sycl::access::decorated::yes>(), stride);
        }
        joint_matrix_load(group, z, global(c), stride, order);
        joint_matrix_mad(group, result, x, y, z);
        joint_matrix_store(group, result, global(d), stride, order);
      });
    });
    std::vector<double> expected(room, 1);
    for (std::size_t m = 0; m < Shape.m; ++m) {
      for (std::size_t n = 0; n < Shape.n; ++n) {
        double& sum = expected[at(order, m, n)] = start[at(order, m, n)];
        for (std::size_t k = 0; k < Shape.k; ++k) sum += left[at(LayoutA, m, k)] * right[at(LayoutB, k, n)];
      }
    }
    EXPECT_EQ(as_doubles(d.read()), expected) << Shape.m << 'x' << Shape.n << 'x' << Shape.k;
  }
}

TEST(JointMatrix, MultipliesHalves) {
  expect_product<shape{16, 16, 16}, by_rows, by_rows, half, half, float>();
  expect_product<shape{8, 32, 16}, by_columns, by_columns, half, half, half>();
  expect_product<shape{32, 8, 8}, by_rows, by_columns, half, half, half, float>();
}

TEST(JointMatrix, MultipliesBfloat16AndTf32) {
  expect_product<shape{16, 24, 16}, by_columns, by_rows, bfloat16, bfloat16, float>();
  expect_product<shape{16, 16, 8}, by_rows, by_rows, tf32, tf32, float>();
}

TEST(JointMatrix, MultipliesBytes) {
  expect_product<shape{16, 16, 16}, by_rows, by_rows, std::int8_t, std::int8_t, int>();
  expect_product<shape{32, 8, 32}, by_columns, by_columns, std::uint8_t, std::uint8_t, int>();
  expect_product<shape{8, 8, 16}, by_rows, by_columns, std::uint8_t, std::int8_t, int>();
}

TEST(JointMatrix, MultipliesDoubles) {
  expect_product<shape{8, 8, 4}, by_rows, by_rows, double, double, double>();
  expect_product<shape{16, 8, 8}, by_columns, by_columns, double, double, double>();
}

TEST(JointMatrix, CopiesBetweenUsesAndVisitsEachElementOnce) {
  sycl::queue queue = make_queue();
  const std::vector<float> values = random_values<float>(4);
  const device_array<float> memory(queue, values);
  const device_array<int> visits(queue, 1, 0);
  queue.parallel_for(sycl::nd_range<1>(32, 32), [data = memory.data(), visits = visits.data()](sycl::nd_item<1> item) {
    const sub_group group = item.get_sub_group();
    joint_matrix<sub_group, float, use::accumulator, 16, 8> sums;
    joint_matrix<sub_group, half, use::a, 16, 8, by_rows> left;
    joint_matrix<sub_group, std::int8_t, use::b, 16, 8, by_rows> right;
    joint_matrix<sub_group, int, use::accumulator, 16, 8> threes;
    joint_matrix_load(group, sums, global(data), stride, by_rows);
    joint_matrix_copy(group, sums, left);
    int own = 0;
    joint_matrix_apply(group, left, [&](half& x) {
      x *= 2;
      ++own;
    });
    *visits = sycl::reduce_over_group(group, own, sycl::plus<>());
    joint_matrix_copy(group, left, right);
    joint_matrix_copy(group, right, sums);
    joint_matrix_fill(group, threes, 3);
    joint_matrix_apply(group, threes, sums, [](int x, float& y) { y += static_cast<float>(x); });
    joint_matrix_store(group, sums, global(data), stride, by_rows);
  });
  std::vector<float> expected = values;
  for (std::size_t row = 0; row < 16; ++row)
    for (std::size_t column = 0; column < 8; ++column)
      expected[at(by_rows, row, column)] = (2 * values[at(by_rows, row, column)]) + 3;
  EXPECT_EQ(memory.read(), expected);
  EXPECT_EQ(visits.read()[0], 16 * 8);
}

TEST(JointMatrix, Tf32DropsTheLastBitsOfAFloat) {
  sycl::queue queue = make_queue();
  const device_array<float> out(queue, room, 0.0F);
  const auto multiply = [out = out.data()](sycl::nd_item<1> item) {
    using types = matrix_params<syclex::architecture::nvidia_gpu_sm_90, tf32, tf32, float>;
    const sub_group group = item.get_sub_group();
    types::joint_matrix_a<sub_group, by_rows> left;
    types::joint_matrix_b<sub_group, by_rows> right;
    types::joint_matrix_c<sub_group> sums;
    joint_matrix_fill(group, left, 1 + 0x1.Cp-10F);
    joint_matrix_fill(group, right, 1);
    joint_matrix_fill(group, sums, 0);
    joint_matrix_mad(group, sums, left, right, sums);
    joint_matrix_store(group, sums, global(out), stride, by_rows);
  };
  queue.parallel_for(sycl::nd_range<1>(32, 32), multiply);
  EXPECT_EQ(out.read()[at(by_rows, 15, 15)], 8 * (1 + 0x1p-10F));

  EXPECT_EQ(round_to_tf32(1 + 0x1p-11F), 1);
  EXPECT_EQ(round_to_tf32(1 + 0x1.01p-11F), 1 + 0x1p-10F);
  EXPECT_EQ(round_to_tf32(1 + 0x1.8p-10F), 1 + 0x1p-9F);
  EXPECT_TRUE(std::isnan(round_to_tf32(std::bit_cast<float>(0x7F80'0001U))));
}

TEST(JointMatrix, APartOfASubGroupIsAnError) {
  sycl::queue queue = make_queue();
  const device_array<float> out(queue, room, 0.0F);
  queue.parallel_for(sycl::nd_range<1>(16, 16), [out = out.data()](sycl::nd_item<1> item) {
    joint_matrix<sub_group, float, use::accumulator, 16, 16> sums;
    joint_matrix_fill(item.get_sub_group(), sums, 1);
    joint_matrix_store(item.get_sub_group(), sums, global(out), stride, by_rows);
  });
  EXPECT_TRUE(throws(sycl::errc::kernel, {"sub-groups of 32"}, [&] { queue.wait_and_throw(); }));
}

TEST(JointMatrix, TheDeviceListsItsProducts) {
  const auto all = make_queue().get_device().get_info<syclex::info::device::matrix_combinations>();
  EXPECT_EQ(std::ranges::count_if(all,
                                  [](const combination& each) {
                                    return each.atype == matrix_type::bf16 && each.dtype == matrix_type::fp32 &&
                                           each.msize == 32 && each.nsize == 8 && each.ksize == 16;
                                  }),
            1);
}

} // namespace
} // namespace falx::test
