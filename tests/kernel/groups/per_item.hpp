// Collects one result from each work-item of a work-group.
#pragma once

#include <support/support.hpp>

#include <type_traits>
#include <vector>

namespace falx::test::groups {

/// What `body(item)` returns for each item of one work-group, by local linear id.
template <int Dimensions = 1, class Body> auto per_item(sycl::range<Dimensions> size, Body body) {
  sycl::queue queue = make_queue();
  const device_array<std::invoke_result_t<Body, sycl::nd_item<Dimensions>>> results(queue, size.size());
  queue.parallel_for(
      sycl::nd_range<Dimensions>(size, size),
      [body, out = results.data()](sycl::nd_item<Dimensions> item) { out[item.get_local_linear_id()] = body(item); });
  return results.read();
}

template <class Body> auto per_item(std::size_t size, Body body) { return per_item(sycl::range<1>(size), body); }

} // namespace falx::test::groups
