// sycl::local_accessor
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/host/internals.hpp>
#include <falx/kernel/strided_view.hpp>
#include <falx/target/work_item.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace falx::detail {

/// A place in the local memory of whichever work-group asks.
struct local_origin {
  std::uint32_t offset = 0;
  std::uint64_t serial = 0;

  FALX_DETAIL_INLINE void* get() const noexcept { return target::work_item::local_memory() + offset; }
};

/// Adds an array to the local memory of the command group.
local_origin reserve_local_array(sycl::handler& commands, std::span<const std::size_t> extent, std::size_t size,
                                 std::size_t alignment);

/// What sycl::local_accessor and SYCL 1.2.1's accessor with target::local share.
template <class T, int Dimensions, class Access>
class local_view : public strided_view<T, Dimensions, local_origin, Access> {
  using view = strided_view<T, Dimensions, local_origin, Access>;
  using extent_type = sycl::range<view::rank>;

public:
  template <sycl::access::decorated IsDecorated>
  using accessor_ptr = sycl::multi_ptr<T, sycl::access::address_space::local_space, IsDecorated>;

  local_view() = default;
  local_view(sycl::handler& commands, const sycl::property_list& = {})
    requires(Dimensions == 0)
      : view(reserve(extent_type(1), commands)) {}
  local_view(extent_type extent, sycl::handler& commands, const sycl::property_list& = {})
    requires(Dimensions > 0)
      : view(reserve(extent, commands)) {}

  template <sycl::access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }
  accessor_ptr<sycl::access::decorated::legacy> get_pointer() const noexcept {
    return get_multi_ptr<sycl::access::decorated::legacy>();
  }

protected:
  explicit local_view(const view& elements) noexcept : view(elements) {}

  std::uint64_t identity() const noexcept { return origin_of(*this).serial; }
  /// No property applies to local memory.
  static sycl::property_list properties() noexcept { return {}; }

private:
  static view reserve(const extent_type& extent, sycl::handler& commands) {
    // 16 bytes let a kernel read the array as vectors, as code that comes from CUDA does.
    constexpr std::size_t alignment = alignof(T) > 16 ? alignof(T) : 16;
    return {reserve_local_array(commands, components(extent), sizeof(T), alignment), {extent, extent}};
  }
};

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions>
class local_accessor : public falx::detail::local_view<T, Dimensions, falx::detail::direct_access>,
                       public falx::detail::with_identity<local_accessor<T, Dimensions>>,
                       public falx::detail::with_properties<local_accessor<T, Dimensions>> {
  using base = falx::detail::local_view<T, Dimensions, falx::detail::direct_access>;

public:
  using base::base;

  template <class U>
    requires(std::is_same_v<const U, T> && !std::is_const_v<U>)
  local_accessor(const local_accessor<U, Dimensions>& other) noexcept : base({origin_of(other), layout_of(other)}) {}

  // NOLINTBEGIN(*-unconventional-assign-operator): they assign to the element
  const local_accessor& operator=(const T& value) const
    requires(Dimensions == 0 && !std::is_const_v<T>)
  {
    *this->first() = value;
    return *this;
  }
  // NOLINTEND(*-unconventional-assign-operator)

  void swap(local_accessor& other) noexcept { std::swap(*this, other); }

private:
  friend falx::detail::with_identity<local_accessor>;
  friend falx::detail::with_properties<local_accessor>;
};

} // namespace sycl
