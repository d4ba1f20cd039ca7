// The calling work-item of an nd_range kernel, for code that was not given it.
#pragma once

#include <falx/kernel/nd_item.hpp>

#define SYCL_KHR_WORK_ITEM_QUERIES 1
#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() {
  return nd_item<Dimensions>(falx::detail::target::work_item::current_position<Dimensions>());
}

template <int Dimensions> group<Dimensions> this_group() { return this_nd_item<Dimensions>().get_group(); }

inline sub_group this_sub_group() {
  using work_item = falx::detail::target::work_item;
  return sub_group({work_item::local_linear_id(), work_item::local_size()});
}

} // namespace sycl::khr

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() { return khr::this_nd_item<Dimensions>(); }
template <int Dimensions> group<Dimensions> get_work_group() { return khr::this_group<Dimensions>(); }
inline sub_group get_sub_group() { return khr::this_sub_group(); }

} // namespace sycl::ext::oneapi::this_work_item
