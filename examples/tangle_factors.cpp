// Lists the prime factors of many numbers. Items find factors at different moments, deep in loops of different
// lengths; those that find one together reserve their places in the list with one atomic addition.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <type_traits>
#include <vector>

namespace ex = sycl::ext::oneapi::experimental;

struct factor {
  unsigned of;
  unsigned prime;
};

struct factor_list {
  factor* entries;
  unsigned* size;

  void append(auto finders, factor found) const {
    sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> end(*size);
    const unsigned first = finders.leader() ? end.fetch_add(finders.get_local_linear_range()) : 0;
    entries[sycl::group_broadcast(finders, first) + finders.get_local_linear_id()] = found;
  }
};

int main() {
  constexpr unsigned numbers = 4096;
  constexpr unsigned most_factors = 12;
  sycl::queue queue{sycl::property::queue::in_order{}};
  const factor_list list{sycl::malloc_device<factor>(numbers * most_factors, queue),
                         sycl::malloc_device<unsigned>(1, queue)};
  queue.fill(list.size, 0U, 1);

  // A tangle holds every item that found a factor in this round. An opportunistic group may hold only some of them,
  // which serves as well here, and needs no help from the compiler.
  const auto factorise = [&](auto has_tangles) {
    queue.parallel_for(sycl::nd_range<1>{numbers, 128}, [=](sycl::nd_item<1> item) {
      const auto number = static_cast<unsigned>(item.get_global_id(0)) + 1;
      for (unsigned rest = number, trial = 2; rest > 1; ++trial) {
        if (trial * trial > rest) trial = rest;
        for (; rest % trial == 0; rest /= trial) {
          if constexpr (decltype(has_tangles)::value)
            list.append(ex::entangle(item.get_sub_group()), {number, trial});
          else
            list.append(ex::this_work_item::get_opportunistic_group(), {number, trial});
        }
      }
    });
  };
  // A kernel that has a tangle anywhere needs the aspect.
  if (queue.get_device().has(sycl::aspect::ext_oneapi_tangle))
    factorise(std::true_type());
  else
    factorise(std::false_type());

  unsigned size = 0;
  queue.copy(list.size, &size, 1).wait();
  std::vector<factor> factors(size);
  queue.copy(list.entries, factors.data(), size).wait();
  sycl::free(list.entries, queue);
  sycl::free(list.size, queue);

  std::vector<unsigned> products(numbers + 1, 1);
  for (const factor& each : factors) products.at(each.of) *= each.prime;
  bool right = true;
  for (unsigned number = 1; number <= numbers; ++number) right = right && products[number] == number;
  std::printf("Factors %s: %u of %u numbers\n", right ? "ok" : "WRONG", size, numbers);
  return right ? 0 : 1;
}
