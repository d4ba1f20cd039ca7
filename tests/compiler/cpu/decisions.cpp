// What --falx-report says of kernels that the passes must prove safe, or must not. FileCheck reads these comments.
#include <sycl/sycl.hpp>

#include <complex>

template <class T> using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

template <class Kernel> void launch(sycl::queue& queue, Kernel kernel) {
  queue.parallel_for(sycl::nd_range<1>(256, 64), kernel);
}

int sum(sycl::nd_item<1> item, int value) {
  return sycl::reduce_over_group(item.get_sub_group(), value, sycl::plus<>());
}

struct located {
  float value;
  int index;
};

void launch_all(sycl::queue& queue, int* numbers, float* reals, located* best, int count) {
  // Lock-free updates wait for no one.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop (32 lanes, by sub-group)
  launch(queue, [=](sycl::nd_item<1> item) {
    for (int i = static_cast<int>(item.get_global_id(0)); i < count; i += 256) {
      atomic<float>(reals[0]) += static_cast<float>(sum(item, numbers[i]));
      atomic<float>(reals[1]).fetch_min(reals[i]);
      atomic<int>(numbers[0]).fetch_max(numbers[i]);
    }
  });

  // What the atomics read does not decide when the loop ends.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop (32 lanes, by sub-group)
  launch(queue, [=](sycl::nd_item<1> item) {
    for (int i = sum(item, 1); i < count; ++i)
      if (atomic<int>(numbers[i]).exchange(1) == 0) numbers[atomic<int>(numbers[0])++] = i;
  });

  // Lanes that may skip rounds stay in vectors.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop (32 lanes, by sub-group)
  launch(queue, [=](sycl::nd_item<1> item) {
    for (int i = static_cast<int>(item.get_global_id(0) / 32); i < count; i += 8)
      if (numbers[i] != 0) reals[i] = static_cast<float>(sum(item, i));
  });

  // A small struct with the user's operator gets lanes.
  const auto larger = [](located a, located b) { return a.value > b.value ? a : b; };
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop ({{[0-9]+}} lanes)
  const auto offer = [=](sycl::id<1> i, auto& largest) { largest.combine({reals[i], static_cast<int>(i)}); };
  queue.parallel_for(sycl::range<1>(count), sycl::reduction(best, larger), offer);

  // An int that steps by a size_t stays evenly spaced: a gather would get 8 lanes.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop ({{16|32}} lanes
  launch(queue, [=](sycl::nd_item<1> item) {
    for (int i = item.get_local_id(0); i < count; i += item.get_local_range(0)) reals[i] = numbers[i];
  });

  // The library calls of std::complex have no effects.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop ({{[0-9]+}} lanes)
  launch(queue, [=](sycl::nd_item<1> item) {
    const std::complex<float> z(reals[item.get_global_id(0)], 1);
    reals[item.get_global_id(0)] = std::abs(z * z);
  });

  // A lock.
  // CHECK-DAG: decisions.cpp:[[@LINE+1]]:{{.*}} 1 loop (scalar: a loop may wait for another item)
  launch(queue, [=](sycl::nd_item<1> item) {
    while (atomic<int>(numbers[0]).exchange(1) != 0) {
    }
    reals[item.get_global_id(0)] = 1;
    atomic<int>(numbers[0]).store(0);
  });
}
