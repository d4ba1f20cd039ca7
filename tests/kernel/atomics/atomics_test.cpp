#include <support/values.hpp>

#include <numeric>

namespace falx::test {
namespace {

using sycl::memory_order, sycl::memory_scope;
using sycl::access::address_space;

constexpr std::size_t items = 1 << 15;
constexpr std::size_t group_size = 64;

template <class T, address_space Space = address_space::generic_space>
using relaxed = sycl::atomic_ref<T, memory_order::relaxed, memory_scope::device, Space>;

static_assert(sycl::atomic_ref<int, memory_order::acq_rel, memory_scope::device>::default_read_order ==
              memory_order::acquire);

/// All items update the same few cells; `Space` says where those lie while a work-group updates them.
template <class T, address_space Space> void check_contended_updates() {
  sycl::queue queue = make_queue();
  const std::vector<T> start{0, T(items), 100, 0, 0};
  const device_array<T> cells(queue, start);
  constexpr bool in_local = Space == address_space::local_space;
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<T> local(start.size(), handler);
    handler.parallel_for(sycl::nd_range<1>(items, group_size), [local, global = cells.data()](sycl::nd_item<1> item) {
      if (item.get_local_id(0) < 5) local[item.get_local_id(0)] = item.get_local_id(0) == 2 ? 100 : 0;
      sycl::group_barrier(item.get_group());
      const auto cell = [&](int i) { return relaxed<T, Space>(in_local ? local[i] : global[i]); };
      const auto id = static_cast<T>(item.get_global_id(0));
      cell(0) += 2;
      cell(1).fetch_sub(1);
      cell(2).fetch_min(id + 7);
      cell(3).fetch_max(id, memory_order::acq_rel);
      for (T seen = cell(4); !cell(4).compare_exchange_weak(seen, seen + 1);) {
      }
      sycl::group_barrier(item.get_group());
      if (!in_local || item.get_local_id(0) != 0) return;
      for (const int sum : {0, 1, 4}) relaxed<T>(global[sum]).fetch_add(local[sum]);
      relaxed<T>(global[2]).fetch_min(local[2]);
      relaxed<T>(global[3]).fetch_max(local[3]);
    });
  });
  EXPECT_EQ(cells.read(), (std::vector<T>{2 * T(items), 0, 7, T(items - 1), T(items)}));
}

/// The cells are neighbours within words, and all sums are exact.
template <class T> void check_narrow_updates() {
  sycl::queue queue = make_queue();
  const device_array<T> cells(queue, std::vector<T>{0, 0, 100, 0, 1, 0});
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<T> local(1, handler);
    handler.parallel_for(sycl::nd_range<1>(256, group_size), [local, cell = cells.data()](sycl::nd_item<1> item) {
      const relaxed<T, address_space::local_space> count(local[0]);
      const auto id = static_cast<T>(item.get_global_id(0));
      count = 0;
      sycl::group_barrier(item.get_group());
      count += 1;
      relaxed<T>{cell[0]} += 1;
      relaxed<T, address_space::global_space>(cell[1]).fetch_sub(1);
      relaxed<T>(cell[2]).fetch_min(id);
      relaxed<T>(cell[3]).fetch_max(id);
      sycl::group_barrier(item.get_group());
      relaxed<T>(cell[4]).exchange(count);
    });
  });
  EXPECT_EQ(cells.read(), (std::vector<T>{256, -256, 0, 255, group_size, 0}));
}

TEST(AtomicRef, UpdatesNumbersOf16Bits) {
  check_narrow_updates<sycl::half>();
  check_narrow_updates<sycl::ext::oneapi::bfloat16>();
}

TEST(AtomicRef, LosesNoUpdateInGlobalMemory) {
  check_contended_updates<int, address_space::global_space>();
  check_contended_updates<float, address_space::global_space>();
  check_contended_updates<unsigned long, address_space::generic_space>();
  check_contended_updates<double, address_space::generic_space>();
}

TEST(AtomicRef, LosesNoUpdateInLocalMemory) {
  check_contended_updates<unsigned, address_space::local_space>();
  check_contended_updates<double, address_space::local_space>();
}

TEST(AtomicRef, ReturnsWhatTheSpecificationSays) {
  sycl::queue queue = make_queue();
  const device_array<long> integer(queue, 1, 12);
  const device_array<float> real(queue, 1, NAN);
  const device_array<long*> pointer(queue, 1, integer.data());
  check_on_device([integer = integer.data(), real = real.data(), pointer = pointer.data()](checker check) {
    const relaxed<long> i(*integer);
    check(i.fetch_and(10) == 12 && (i |= 3) == 11 && (i ^= 1) == 10 && i++ == 10 && --i == 10 && i.exchange(-5) == 10);
    check(i.fetch_max(-9) == -5 && i.fetch_min(-9) == -5 && i.fetch_max(3) == -9 && i == 3);
    long expected = 4;
    check(!i.compare_exchange_strong(expected, 0, memory_order::release, memory_order::acquire) && expected == 3);
    i = std::numeric_limits<long>::max();
    check(++i == std::numeric_limits<long>::min());

    const relaxed<float> x(*real);
    check(sycl::isnan(x.fetch_max(-2)) && x.fetch_min(NAN) == -2 && (x -= 0.5F) == -2.5F);
    x.store(-0.0F);
    float zero = 0;
    check(!x.compare_exchange_strong(zero, 1) && sycl::signbit(zero));

    const relaxed<long*> p(*pointer);
    check(p++ == integer && p.load() == integer + 1 && (p -= 1) == integer);
  });
}

TEST(AtomicRef, TakesOrdersAndScopesAtRunTime) {
  sycl::queue queue = make_queue();
  const device_array<int> counter(queue, 1, 0);
  check_on_device([counter = counter.data()](checker check) {
    const relaxed<int, address_space::global_space> cell(*counter);
    for (int i = 0; i < check.opaque(25); ++i) {
      const auto order = static_cast<memory_order>(i / 5);
      const auto scope = static_cast<memory_scope>(i % 5);
      check(cell.fetch_add(2, order, scope) == i);
      sycl::atomic_fence(order, scope);
      cell.store(cell.load(order, scope) - 1, order, scope);
    }
  });
  EXPECT_EQ(counter.read()[0], 25);
}

TEST(AtomicRef, ReleasePublishesPlainStores) {
  sycl::queue queue = make_queue();
  const device_array<int> values(queue, items, 0);
  const device_array<int> state(queue, 2, 0);
  queue.parallel_for(sycl::range<1>(items), [values = values.data(), state = state.data()](sycl::id<1> i) {
    values[i] = 3;
    const sycl::atomic_ref<int, memory_order::acq_rel, memory_scope::device> arrived(state[0]);
    if (++arrived == items) state[1] = std::accumulate(values, values + items, 0);
  });
  EXPECT_EQ(state.read()[1], 3 * static_cast<int>(items));
}

TEST(DeprecatedAtomic, HandsOutEachTicketOnce) {
  sycl::queue queue = make_queue();
  const device_array<int> taken(queue, items, 0);
  const device_array<int> state(queue, 2, 0);
  queue.parallel_for(sycl::range<1>(items), [taken = taken.data(), state = state.data()](sycl::id<1>) {
    const int ticket = sycl::atomic<int>(sycl::global_ptr<int>(state)).fetch_add(1);
    ++taken[ticket];
    sycl::atomic_fetch_max(sycl::atomic<int>(sycl::global_ptr<int>(state + 1)), ticket);
  });
  EXPECT_EQ(taken.read(), std::vector<int>(items, 1));
  EXPECT_EQ(state.read(), (std::vector<int>{items, items - 1}));
}

} // namespace
} // namespace falx::test
