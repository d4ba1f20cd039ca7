// What a kernel's object may hold and do, and the variables that it reaches without capturing them.
#include <support/support.hpp>

#include <array>
#include <numeric>
#include <optional>

extern sycl::ext::oneapi::experimental::device_global<int> defined_in_no_file;

namespace {

using falx::test::device_array;
using falx::test::make_queue;
using sycl::ext::oneapi::experimental::device_global;

struct settings {
  int steps = 7;
};

struct without_default {
  constexpr explicit without_default(int given) : value(given) {}
  int value;
};

device_global<settings> with_member_initialiser;
const device_global<float> constant{2};
static device_global<const float[3]> table{0.5F, 1.5F, 2.5F};
device_global<without_default> zeroed;
device_global<without_default> constructed{4};
template <int N> struct holder {
  static inline device_global<int> member{N};
};
template <class T> device_global<T> of_type;
extern device_global<int> never_defined;

TEST(DeviceGlobal, StartsWithItsInitialiser) {
  sycl::queue queue = make_queue();
  const device_array<float> seen(queue, 8, -1);
  queue.single_task([out = seen.data()] {
    of_type<int> = 8;
    const device_global<int>* const both[] = {&holder<5>::member, &holder<6>::member};
    const int whole[] = {with_member_initialiser.get().steps,
                         zeroed.get().value,
                         constructed.get().value,
                         *both[0],
                         *both[1],
                         of_type<short>};
    for (int i = 0; i < 6; ++i) out[i] = static_cast<float>(whole[i]);
    out[6] = constant;
    out[7] = table[2];
  });
  EXPECT_EQ(seen.read(), (std::vector<float>{7, 0, 4, 5, 6, 0, 2, 2.5}));
}

device_global<int> per_device{3};

TEST(DeviceGlobal, EachDeviceStartsFromTheFirstValue) {
  std::vector<sycl::device> devices{sycl::device(sycl::cpu_selector_v)};
  if (make_queue().get_device() != devices[0]) devices.push_back(make_queue().get_device());
  for (const sycl::device& each : devices) {
    sycl::queue queue(each);
    int value = 0;
    queue.copy(per_device, &value, 1, 0, queue.single_task([] { per_device *= 10; })).wait();
    EXPECT_EQ(value, 30);
  }
}

TEST(KernelObject, MayHaveAlmost32KiB) {
  sycl::queue queue = make_queue();
  std::array<int, 8000> values{};
  std::iota(values.begin(), values.end(), 0);
  const device_array<int> seen(queue, 2, 0);
  const auto launch = [&] {
    queue.parallel_for(2, [=, out = seen.data()](sycl::id<1> i) { out[i] = values[7999 - (i * 4000)]; });
  };
  if (queue.get_backend() == sycl::backend::opencl &&
      queue.get_device().get_info<sycl::info::device::max_parameter_size>() < sizeof values) {
    EXPECT_TRUE(falx::test::throws(sycl::errc::kernel_argument, {"bytes of arguments"}, launch));
    return;
  }
  launch();
  EXPECT_EQ(seen.read(), (std::vector{7999, 3999}));
}

TEST(KernelObject, LocalVariablesMayExceed48KiBBesideAccessors) {
  constexpr int size = 7000;
  sycl::queue queue = make_queue();
  const device_array<int> sums(queue, 2, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> third(size / 7 + 1, commands);
    commands.parallel_for(sycl::nd_range<1>(200, 100), [=, out = sums.data()](sycl::nd_item<1> item) {
      auto& first = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[size]>(item.get_group());
      auto& second = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[size]>(item.get_group());
      for (std::size_t i = item.get_local_id(0); i < size; i += 100) first[i] = 1, second[i] = 100;
      for (std::size_t i = item.get_local_id(0); i < third.size(); i += 100) third[i] = 10000;
      sycl::group_barrier(item.get_group());
      if (!item.get_group().leader()) return;
      int sum = 0;
      for (int i = 0; i < size; ++i) sum += first[i] + second[i] + third[i / 7];
      out[item.get_group(0)] = sum;
    });
  });
  EXPECT_EQ(sums.read(), std::vector(2, size * 10101));
}

TEST(KernelObject, PlaceholdersAreFoundInUnionsArraysAndRawStorage) {
  using placeholder = sycl::accessor<int, 1, sycl::access_mode::read_write>;
  sycl::queue queue = make_queue();
  sycl::buffer<int> data(3);
  const placeholder elements(data);
  struct {
    std::optional<placeholder> maybe;
    placeholder pair[2];
    alignas(placeholder) unsigned char raw[sizeof(placeholder)];
  } held{elements, {elements, elements}, {}};
  ::new (static_cast<void*>(held.raw)) placeholder(elements);
  queue.submit([&](sycl::handler& commands) {
    commands.require(elements);
    commands.single_task([=] {
      (*held.maybe)[0] = 1;
      held.pair[1][1] = 2;
      (*std::launder(reinterpret_cast<const placeholder*>(held.raw)))[2] = 3;
    });
  });
  const sycl::host_accessor seen(data);
  EXPECT_EQ(std::vector(seen.begin(), seen.end()), (std::vector{1, 2, 3}));
}

// Only the front-end plugin can tell such kernels.
#ifdef FALX_DETAIL_FRONTEND

struct with_mutable_member {
  int* out;
  mutable int counts[4]{};
  void operator()(sycl::nd_item<1> item) const {
    const std::size_t i = item.get_global_id(0);
    counts[i % 4] += 5;
    out[i] = counts[(i + out[i]) % 4];
  }
};

template <class Tree> struct casting_const_away {
  Tree tree;
  void operator()(sycl::id<1> i) const {
    Tree& own = *const_cast<Tree*>(&tree);
    own.out += i;
    *own.out += 1;
  }
};

TEST(KernelObject, EachItemWritesToACopyOfItsOwn) {
  sycl::queue queue = make_queue({sycl::property::queue::in_order()});
  const device_array<int> seen(queue, 64, 0);
  queue.parallel_for(sycl::nd_range<1>(64, 32), with_mutable_member{seen.data()});
  struct view {
    int* out;
  };
  queue.parallel_for(64, casting_const_away<view>{{seen.data()}});
  EXPECT_EQ(seen.read(), std::vector(64, 6));
}

#endif

} // namespace
