// sycl_ext_oneapi_user_defined_reductions. Falx needs no memory from the user, and leaves the scratchpad untouched.
#pragma once

#include <falx/core/span.hpp>
#include <falx/kernel/groups/group_reduce_scan.hpp>
#include <falx/kernel/groups/joint_algorithms.hpp>

#include <cstddef>

#define SYCL_EXT_ONEAPI_USER_DEFINED_REDUCTIONS 1

namespace sycl::ext::oneapi::experimental {

template <class Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group g, span<std::byte, Extent> scratch) : m_group(g), m_memory(scratch) {}

  Group get_group() const { return m_group; }
  span<std::byte, Extent> get_memory() const { return m_memory; }

private:
  Group m_group;
  span<std::byte, Extent> m_memory;
};

/// Takes what sycl::reduce_over_group takes after its group.
template <class Group, std::size_t Extent, class... Arguments>
auto reduce_over_group(group_with_scratchpad<Group, Extent> helper, Arguments... arguments) {
  return sycl::reduce_over_group(helper.get_group(), arguments...);
}

/// Takes what sycl::joint_reduce takes after its group.
template <class Group, std::size_t Extent, class... Arguments>
auto joint_reduce(group_with_scratchpad<Group, Extent> helper, Arguments... arguments) {
  return sycl::joint_reduce(helper.get_group(), arguments...);
}

} // namespace sycl::ext::oneapi::experimental
