// Kernel ids, bundles and specialization constants.
#include "common.hpp"

#include <array>

namespace {

constexpr auto executable = sycl::bundle_state::executable;

constexpr sycl::specialization_id<int> factor(2);
constexpr sycl::specialization_id<int> addend(3);
constexpr sycl::specialization_id<std::array<double, 5>> table;

class first_kernel;
class second_kernel;

} // namespace

static_assert(!std::is_move_constructible_v<sycl::specialization_id<int>>);

TEST(SpecializationConstants, BelongToOneCommandGroup) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  const device_array<int> out(queue, 2, 0);
  for (const int round : {0, 1}) {
    queue.submit([&](sycl::handler& commands) {
      if (round == 0) {
        commands.set_specialization_constant<factor>(4);
        commands.set_specialization_constant<table>({0, 0, 0, 0, 100});
        commands.set_specialization_constant<factor>(5);
      }
      EXPECT_EQ(commands.get_specialization_constant<factor>(), round == 0 ? 5 : 2);
      commands.parallel_for(1, [=, p = out.data()](sycl::id<1>, sycl::kernel_handler constants) {
        p[round] = 10 * constants.get_specialization_constant<factor>() +
                   constants.get_specialization_constant<addend>() +
                   static_cast<int>(constants.get_specialization_constant<table>()[4]);
      });
    });
  }
  EXPECT_EQ(out.read(), (values{153, 23}));
}

TEST(KernelBundles, HoldTheKernelsThatWereAskedFor) {
  sycl::queue queue = make_queue();
  const sycl::context context = queue.get_context();
  const auto first = sycl::get_kernel_bundle<first_kernel, executable>(context);
  const auto both = sycl::join(std::vector{first, sycl::get_kernel_bundle<second_kernel, executable>(context), first});
  EXPECT_THAT(sycl::get_kernel_ids(), testing::IsSupersetOf(both.get_kernel_ids()));
  EXPECT_EQ(both.get_kernel_ids().size(), 2U);
  EXPECT_THAT(sycl::get_kernel_id<first_kernel>().get_name(), testing::EndsWith("first_kernel"));
  EXPECT_TRUE(sycl::is_compatible<first_kernel>(queue.get_device()));
  EXPECT_EQ(first.get_kernel<first_kernel>().get_kernel_bundle(), first);
  EXPECT_TRUE(throws(errc::invalid, {"second_kernel"}, [&] { first.get_kernel<second_kernel>(); }));

  queue
      .submit([&](sycl::handler& commands) {
        commands.use_kernel_bundle(first);
        EXPECT_TRUE(throws(errc::invalid, {"bundle"}, [&] { commands.set_specialization_constant<factor>(1); }));
        EXPECT_TRUE(
            throws(errc::kernel_not_supported, {"second_kernel"}, [&] { commands.single_task<second_kernel>([] {}); }));
        commands.single_task<first_kernel>([] {});
      })
      .wait_and_throw();
}

TEST(KernelBundles, AreExecutableOnly) {
  const sycl::context context;
  EXPECT_TRUE(sycl::has_kernel_bundle<executable>(context));
  EXPECT_FALSE(sycl::has_kernel_bundle<sycl::bundle_state::input>(context));
  EXPECT_TRUE(
      throws(errc::invalid, {"executable"}, [&] { sycl::get_kernel_bundle<sycl::bundle_state::input>(context); }));
}
