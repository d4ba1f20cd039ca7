// sycl::local_accessor
#pragma once

#include <falx/api/internals.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/kernel/atomics/atomic_access.hpp>
#include <falx/target/local_alignment.hpp>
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

  FALX_DETAIL_INLINE void* get() const noexcept {
    return target::work_item::local_memory() + aligned_local_offset(offset);
  }
  template <class T> FALX_DETAIL_INLINE static std::size_t row_length(std::size_t length) {
    return local_row_length<T>(length);
  }
};

/// Adds an array to the local memory of the command group.
local_origin reserve_local_array(sycl::handler& commands, std::span<const std::size_t> extent, std::size_t size,
                                 std::size_t alignment);

template <class T, int Dimensions, sycl::access_mode Mode>
using view_of_local =
    strided_view<T, Dimensions, local_origin, access_for<Mode, sycl::access::address_space::local_space>>;

/// What sycl::local_accessor and SYCL 1.2.1's accessor with target::local share.
template <class Derived, class T, int Dimensions, sycl::access_mode Mode>
class local_view : public view_of_local<T, Dimensions, Mode>,
                   public with_identity<Derived>,
                   public with_properties<Derived> {
  using view = view_of_local<T, Dimensions, Mode>;
  using extent_type = sycl::range<view::rank>;

public:
  template <sycl::access::decorated IsDecorated> using accessor_ptr = sycl::local_ptr<T, IsDecorated>;

  local_view() = default;
  local_view(sycl::handler& commands, const sycl::property_list& = {})
    requires(Dimensions == 0)
      : view(reserve(extent_type(1), commands)) {}
  local_view(extent_type extent, sycl::handler& commands, const sycl::property_list& = {})
    requires(Dimensions > 0)
      : view(reserve(extent, commands)) {}

  template <class Other, class U>
    requires(std::is_same_v<const U, T> && !std::is_const_v<U>)
  local_view(const local_view<Other, U, Dimensions, Mode>& other) noexcept : view(origin_of(other), layout_of(other)) {}

  // NOLINTNEXTLINE(*-unconventional-assign-operator): it assigns to the element
  const Derived& operator=(const T& value) const
    requires(Dimensions == 0 && !std::is_const_v<T> && Mode != sycl::access_mode::atomic)
  {
    *this->first() = value;
    return static_cast<const Derived&>(*this);
  }

  void swap(Derived& other) noexcept { std::swap(static_cast<Derived&>(*this), other); }

  sycl::local_ptr<T> get_pointer() const noexcept { return this->first(); }
  template <sycl::access::decorated IsDecorated> accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }

private:
  friend with_identity<Derived>;
  friend with_properties<Derived>;
  std::uint64_t identity() const noexcept { return origin_of(*this).serial; }
  /// No property applies to local memory.
  static sycl::property_list properties() noexcept { return {}; }

  static view reserve(const extent_type& extent, sycl::handler& commands) {
    // 16 bytes let a kernel read the array as vectors, as code tuned for a GPU does.
    constexpr std::size_t alignment = alignof(T) > local_array_alignment ? alignof(T) : local_array_alignment;
    return {reserve_local_array(commands, components(extent), sizeof(T), alignment), {extent, extent}};
  }
};

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions>
class local_accessor
    : public falx::detail::local_view<local_accessor<T, Dimensions>, T, Dimensions, access_mode::read_write> {
  using base = falx::detail::local_view<local_accessor, T, Dimensions, access_mode::read_write>;

public:
  using base::base;
  using base::operator=;
};

} // namespace sycl
