// Kernel ids, bundles and specialization constants.
#include "common.hpp"

#include <array>

namespace {

constexpr auto executable = sycl::bundle_state::executable;

constexpr sycl::specialization_id<int> factor(2);
constexpr sycl::specialization_id<int> addend(3);
constexpr sycl::specialization_id<std::array<double, 5>> table;
constexpr sycl::specialization_id<int> unread;
template <int Index> constexpr sycl::specialization_id<int> numbered(Index);

class first_kernel;
class second_kernel;
class absent_kernel;
template <int> class reader;

const sycl::kernel_id id_before_main = sycl::get_kernel_id<first_kernel>();

template <int Which> int read_factor(sycl::queue& queue, const sycl::kernel_bundle<executable>& bundle) {
  const device_array<int> out(queue, 1, 0);
  queue.submit([&](sycl::handler& commands) {
    commands.use_kernel_bundle(bundle);
    commands.single_task<reader<Which>>(
        [p = out.data()](sycl::kernel_handler constants) { *p = constants.get_specialization_constant<factor>(); });
  });
  return out.read()[0];
}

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
  EXPECT_TRUE(sycl::join<executable>({}).empty());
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

TEST(KernelIds, ExistOnlyForKernelsOfTheProgram) {
  const sycl::queue queue = make_queue();
  EXPECT_EQ(id_before_main, sycl::get_kernel_id<first_kernel>());
  EXPECT_TRUE(throws(errc::runtime, {"get_kernel_id", "absent_kernel"}, [] { sycl::get_kernel_id<absent_kernel>(); }));
  EXPECT_FALSE(sycl::is_compatible<absent_kernel>(queue.get_device()));
  EXPECT_FALSE((sycl::has_kernel_bundle<absent_kernel, executable>(queue.get_context())));
  EXPECT_FALSE(sycl::get_kernel_bundle<executable>(queue.get_context()).has_kernel<absent_kernel>());
}

TEST(SpecializationConstants, ManyHaveValuesAtOnce) {
  sycl::queue queue = make_queue();
  const device_array<int> out(queue, 40, 0);
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    queue.submit([&](sycl::handler& commands) {
      ((Index % 4 != 0 ? commands.set_specialization_constant<numbered<Index>>(-Index) : void()), ...);
      commands.single_task([p = out.data()](sycl::kernel_handler constants) {
        ((p[Index] = constants.get_specialization_constant<numbered<Index>>()), ...);
      });
    });
  }(std::make_integer_sequence<int, 40>());
  const values got = out.read();
  for (int i = 0; i < 40; ++i) EXPECT_EQ(got[i], i % 4 != 0 ? -i : i);
}

TEST(KernelBundles, CarryEachKernelsConstantsThroughEveryState) {
  sycl::queue queue = make_queue();
  EXPECT_TRUE(queue.get_device().has(sycl::aspect::online_compiler));
  EXPECT_TRUE(queue.get_device().has(sycl::aspect::online_linker));
  constexpr auto input = sycl::bundle_state::input;
  auto first = sycl::get_kernel_bundle<reader<0>, input>(queue.get_context());
  auto second = sycl::get_kernel_bundle<reader<1>, input>(queue.get_context());
  first.set_specialization_constant<factor>(7);
  second.set_specialization_constant<factor>(8);
  const auto linked = sycl::link({sycl::compile(first), sycl::compile(second)});
  first.set_specialization_constant<factor>(9);
  EXPECT_EQ(linked.get_specialization_constant<factor>(), 7);
  EXPECT_EQ(linked.get_specialization_constant<addend>(), 3);
  EXPECT_TRUE(linked.has_specialization_constant<factor>());
  EXPECT_FALSE(linked.has_specialization_constant<unread>());
  EXPECT_EQ(read_factor<0>(queue, linked), 7);
  EXPECT_EQ(read_factor<1>(queue, linked), 8);
  EXPECT_EQ(read_factor<0>(queue, sycl::build(first)), 9);
  EXPECT_TRUE(throws(errc::invalid, {"build", "devices"}, [&] { sycl::build(first, std::vector<sycl::device>()); }));
  EXPECT_TRUE(throws(errc::invalid, {"use_kernel_bundle"}, [&] {
    queue.submit([&](sycl::handler& commands) { commands.single_task(linked.get_kernel<reader<0>>()); });
  }));
}

TEST(ContextBound, KeepsABufferFromOtherDevices) {
  sycl::queue queue = make_queue();
  const sycl::context own(queue.get_device());
  sycl::buffer<int> bound(1, {sycl::property::buffer::context_bound(own)});
  const auto fill = [&](sycl::handler& commands) { commands.fill(sycl::accessor(bound, commands), 5); };
  for (const sycl::device& other : sycl::device::get_devices()) {
    if (other == queue.get_device()) continue;
    EXPECT_TRUE(throws(errc::invalid, {"context_bound"}, [&] { sycl::queue(other).submit(fill); }));
  }
  queue.submit(fill);
  sycl::queue(own, queue.get_device()).submit(fill);
  EXPECT_EQ(sycl::host_accessor(bound)[0], 5);
}
