// The GPU's strategies, run as work-groups on the CPU, so that a machine without a GPU tests their logic too.
#include "subjects.hpp"

namespace falx::test::reductions {
namespace {

struct as_on_a_small_gpu {
  template <class Name, int Dimensions, class Body>
  static detail::kernel_launch make(const detail::grid<Dimensions>& shape, const Body& body) {
    return detail::cpu::make_grid_launch<Name>(shape, body);
  }

  static void launch(sycl::handler& commands, const auto& space, const auto& kernel, const auto&... reductions) {
    detail::device gpu;
    gpu.compute_units = 1;
    gpu.threads_per_unit = 256;
    detail::set_launch(commands, detail::make_gpu_reduction<as_on_a_small_gpu, as_on_a_small_gpu>(
                                     gpu, detail::checked_space(commands, space), kernel, reductions...));
  }
};

class GpuStrategies : public ::testing::Test {
  void SetUp() override {
    if (make_queue().get_backend() != sycl::backend::ext_falx_cpu)
      GTEST_SKIP() << "ReductionModel runs these on the device itself";
  }
};

TEST_F(GpuStrategies, Numbers) { check_ranges<numbers, 1, as_on_a_small_gpu>(50'000); }
TEST_F(GpuStrategies, UserTypes) { check_nd_ranges<user_types, 1, as_on_a_small_gpu>(5'000); }
TEST_F(GpuStrategies, SmallRecord) { check_ranges<small_record, 1, as_on_a_small_gpu>(50'000); }
TEST_F(GpuStrategies, SmallSpans) { check_nd_ranges<small_spans, 2, as_on_a_small_gpu>(5'000); }
TEST_F(GpuStrategies, MoreSmallSpans) { check_ranges<more_small_spans, 1, as_on_a_small_gpu>(20'000); }
TEST_F(GpuStrategies, LargeSpans) { check_ranges<large_spans, 1, as_on_a_small_gpu>(20'000); }

} // namespace
} // namespace falx::test::reductions
