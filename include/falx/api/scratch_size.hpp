// The launch property of sycl_ext_oneapi_work_group_scratch_memory.
#pragma once

#include <falx/core/properties.hpp>
#include <falx/kernel/groups/sub_group_size.hpp>
#include <falx/target/local_alignment.hpp>
#include <falx/target/scratch_offset.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size : falx::detail::runtime_property<work_group_scratch_size> {
  constexpr work_group_scratch_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

template <class Properties>
concept HasScratchSize = Properties::template has_property<sycl::ext::oneapi::experimental::work_group_scratch_size>();

std::size_t scratch_bytes(const HasScratchSize auto& list) {
  return list.template get_property<sycl::ext::oneapi::experimental::work_group_scratch_size>().value;
}

/// Tells the kernel where in local memory its scratch memory starts.
template <class Kernel> struct with_scratch {
  Kernel kernel;
  std::uint32_t offset;

  template <class... Arguments>
    requires std::is_invocable_v<const Kernel&, Arguments...>
  FALX_DETAIL_INLINE void operator()(Arguments&&... arguments) const {
    target::scratch_offset() = offset;
    kernel(std::forward<Arguments>(arguments)...);
  }
};

template <class Kernel> inline constexpr unsigned sub_group_size_of<with_scratch<Kernel>> = sub_group_size_of<Kernel>;

/// `kernel` itself, unless its launch has scratch memory.
template <class Properties, class Kernel>
decltype(auto) give_scratch(const Kernel& kernel, [[maybe_unused]] std::uint32_t offset) {
  if constexpr (HasScratchSize<Properties>)
    return with_scratch<Kernel>{kernel, offset};
  else
    return kernel;
}

} // namespace falx::detail
