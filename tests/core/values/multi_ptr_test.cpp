#include <support/values.hpp>

#include <iterator>

namespace falx::test::multi_ptr_tests {

using sycl::raw_generic_ptr, sycl::raw_global_ptr, sycl::raw_local_ptr;
using sycl::access::address_space, sycl::access::decorated;

template <class From, class To>
constexpr bool only_explicit = std::is_constructible_v<To, From> && !std::is_convertible_v<From, To>;

static_assert(std::random_access_iterator<raw_global_ptr<int>> && sizeof(raw_local_ptr<int>) == sizeof(int*));
static_assert(std::is_convertible_v<int*, sycl::global_ptr<int>> && only_explicit<int*, raw_global_ptr<int>>);
static_assert(std::is_convertible_v<raw_global_ptr<int>, sycl::decorated_generic_ptr<const void>>);
static_assert(only_explicit<raw_generic_ptr<int>, raw_local_ptr<int>> &&
              only_explicit<raw_global_ptr<void>, raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<raw_global_ptr<int>, raw_local_ptr<int>> &&
              !std::is_constructible_v<raw_global_ptr<int>, raw_global_ptr<const int>>);
static_assert(!std::is_constructible_v<raw_global_ptr<int>, sycl::local_accessor<int>>);
static_assert(std::is_same_v<decltype(sycl::multi_ptr(sycl::local_accessor<int>())), raw_local_ptr<int>>);

TEST(MultiPtr, ActsLikeAPointer) {
  check_on_device([](checker check) {
    int data[4] = {10, 11, 12, 13};
    sycl::private_ptr<int> p = data;
    check(*p++ == 10 && p[check.opaque(1U)] == 12 && *(2 + p) == 13 && (p + 2) - p == 2 && (p -= 1) == data);
    check(p < p + 1 && p != nullptr && nullptr < p && sycl::private_ptr<int>() == nullptr);
    const sycl::private_ptr<void> untyped = p;
    check(static_cast<sycl::private_ptr<int>>(untyped).get() == data);
  });
}

TEST(MultiPtr, CastsOnlyIntoTheRightAddressSpace) {
  sycl::queue queue = make_queue();
  constexpr std::size_t items = 4;
  const device_array<int> spaces(queue, 3 * items);
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> local(items, handler);
    handler.parallel_for(sycl::nd_range<1>(items, items), [=, out = spaces.data()](sycl::nd_item<1> item) {
      int own = 0;
      int* const pointers[] = {out, raw_generic_ptr<int>(local).get(), &own};
      sycl::group_barrier(item.get_group());
      for (std::size_t i = 0; i < 3; ++i) {
        int* const p = pointers[i];
        out[(3 * item.get_global_id(0)) + i] =
            (sycl::khr::dynamic_addrspace_cast<address_space::global_space>(p) == p ? 1 : 0) +
            (sycl::khr::dynamic_addrspace_cast<address_space::local_space>(raw_generic_ptr<int>(p)) == p ? 2 : 0) +
            (sycl::khr::dynamic_addrspace_cast<address_space::private_space>(p) == p ? 4 : 0) +
            (sycl::address_space_cast<address_space::generic_space, decorated::yes>(p) == p ? 0 : 8);
      }
      sycl::khr::static_addrspace_cast<address_space::global_space>(out).prefetch(items);
    });
  });
  EXPECT_EQ(spaces.read(), (std::vector<int>{1, 2, 4, 1, 2, 4, 1, 2, 4, 1, 2, 4}));
}

TEST(MultiPtr, OutsideAKernelTheStackIsPrivate) {
  int own = 0;
  std::vector<int> heap(1);
  EXPECT_EQ(sycl::khr::dynamic_addrspace_cast<address_space::private_space>(&own).get(), &own);
  EXPECT_EQ(sycl::khr::dynamic_addrspace_cast<address_space::global_space>(&own).get(), nullptr);
  EXPECT_EQ(sycl::khr::dynamic_addrspace_cast<address_space::private_space>(heap.data()).get(), nullptr);
  EXPECT_EQ(sycl::khr::dynamic_addrspace_cast<address_space::global_space>(heap.data()).get(), heap.data());
}

} // namespace falx::test::multi_ptr_tests
