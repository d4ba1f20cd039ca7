// The work-group copies that sycl::group and sycl::nd_item both offer.
#pragma once

#include <falx/core/memory_model.hpp>
#include <falx/target/hierarchy.hpp>
#include <falx/target/work_item.hpp>

#include <concepts>
#include <cstddef>

namespace falx::detail {
class group_copies;

template <class Pointer, sycl::access::address_space Space>
concept PointerInto = Pointer::address_space == Space;

template <class To, class From>
concept LocalAndGlobal = PointerInto<To, sycl::access::address_space::local_space> &&
                         PointerInto<From, sycl::access::address_space::global_space>;
} // namespace falx::detail

namespace sycl {

class device_event {
public:
  void wait() noexcept { falx::detail::target::work_item::barrier(falx::detail::work_group_team{}); }

private:
  friend falx::detail::group_copies;
  device_event() = default;
};

} // namespace sycl

namespace falx::detail {

/// Each item copies its share at once, so waiting for the copy is a barrier.
class group_copies {
public:
  /// `stride` applies to the side that is global memory.
  template <class To, class From>
    requires LocalAndGlobal<To, From> || LocalAndGlobal<From, To>
  sycl::device_event async_work_group_copy(To to, From from, std::size_t count, std::size_t stride = 1) const noexcept {
    constexpr bool into_local = LocalAndGlobal<To, From>;
    target::hierarchy::run_in_each_thread([&] {
      for (std::size_t i = target::work_item::local_linear_id(); i < count; i += target::work_item::local_size())
        to.get()[into_local ? i : i * stride] = from.get()[into_local ? i * stride : i];
    });
    return {};
  }

  void wait_for(std::same_as<sycl::device_event> auto...) const noexcept { sycl::device_event{}.wait(); }
};

} // namespace falx::detail
