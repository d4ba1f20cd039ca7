// A program in the style of SYCL 1.2.1.
#include "common.hpp"

#include <CL/sycl.hpp>

namespace {

class cpu_first : public cl::sycl::device_selector {
public:
  int operator()(const cl::sycl::device& device) const override { return device.is_cpu() ? 1 : 0; }
};

} // namespace

TEST(Legacy, SelectorsAreClasses) {
  EXPECT_TRUE(cpu_first().select_device().is_cpu());
  EXPECT_TRUE(cl::sycl::queue(cl::sycl::cpu_selector()).get_device().is_cpu());
  EXPECT_EQ(cl::sycl::device(cl::sycl::default_selector()), cl::sycl::device());
}

TEST(Legacy, AccessorsHaveTheOldModesAndTargets) {
  using cl::sycl::access::mode;
  using cl::sycl::access::target;
  cl::sycl::queue queue = make_queue();
  values data = iota(8);
  int total = 0;
  cl::sycl::buffer<int, 1> in(data.data(), cl::sycl::range<1>(8));
  cl::sycl::buffer<int, 1> out{cl::sycl::range<1>(8)};
  cl::sycl::buffer<int, 1> sum(&total, 1);
  queue.submit([&](cl::sycl::handler& commands) {
    auto source = in.get_access<mode::read, target::constant_buffer>(commands);
    auto result = out.get_access<mode::discard_write>(commands);
    auto counter = sum.get_access<mode::atomic>(commands);
    cl::sycl::accessor<int, 1, mode::read_write, target::local> tile(cl::sycl::range<1>(4), commands);
    commands.parallel_for<class reverse_tiles>(cl::sycl::nd_range<1>(8, 4), [=](cl::sycl::nd_item<1> item) {
      tile[item.get_local_id()] = source[item.get_global_id()];
      item.barrier(cl::sycl::access::fence_space::local_space);
      const int* local = tile.get_pointer();
      result[item.get_global_id()] = local[tile.get_count() - 1 - item.get_local_id(0)];
      counter[0].fetch_add(source[item.get_global_id(0)]);
    });
  });
  EXPECT_EQ(contents(out), (values{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_EQ(sum.get_access<mode::read>()[0], 28);
}
