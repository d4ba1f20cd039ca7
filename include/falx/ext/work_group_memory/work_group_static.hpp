// sycl_ext_oneapi_work_group_static: a variable that each work-group has once.
#pragma once

#include <falx/core/config.hpp>
#include <falx/target/work_item.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_WORK_GROUP_STATIC 1

namespace falx::detail {

/// Returns another type at every call. A lambda in the default arguments of a member would be one type for the class.
template <class Dependent, class Site = decltype([] {})> Site new_type();

/// The device link knows this name: a variable that starts with the address of such a function never changes.
template <class T, class Site> FALX_DETAIL_INLINE T* locate_work_group_static() {
  return target::work_item::static_local<T, Site>();
}

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <class T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "work_group_static runs no constructor or destructor: for such a type use group_local_memory");

public:
  /// `Site` is a new type for each declaration, even of variables whose type was named once, in an alias.
  template <class Later = T, class Site = decltype(falx::detail::new_type<Later>())>
  FALX_DETAIL_INLINE constexpr work_group_static() noexcept
      : m_locate(&falx::detail::locate_work_group_static<T, Site>) {}
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;
  ~work_group_static() = default;

  FALX_DETAIL_INLINE operator T&() const noexcept { return *m_locate(); }
  FALX_DETAIL_INLINE T* operator&() const noexcept { return m_locate(); }

  // NOLINTNEXTLINE(*-unconventional-assign-operator): it assigns to the variable
  FALX_DETAIL_INLINE const work_group_static& operator=(const T& value) const noexcept
    requires(!std::is_array_v<T>)
  {
    *m_locate() = value;
    return *this;
  }

private:
  // A variable at namespace scope is made before any work-group exists, so it cannot hold the address itself.
  T* (*const m_locate)();
};

} // namespace sycl::ext::oneapi::experimental
