// The storage of a device_global.
#pragma once

#include <falx/core/config.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace falx::detail::target {

#if FALX_DETAIL_OFFLOAD_PASS

/// The GPU has one copy for all images that use the variable. libfalx points each image to it when it loads that.
template <class T> class variable_storage {
public:
  constexpr explicit variable_storage(const auto&...) {}
  FALX_DETAIL_INLINE T* address() const noexcept { return m_address; }

private:
  mutable T* m_address = nullptr;
};

#else

/// The layout is that of a device_variable. The first value is kept for devices that ask after the CPU has written.
template <class T> class variable_storage {
public:
  constexpr explicit variable_storage(const auto&... arguments) : m_current(arguments...), m_first(arguments...) {}
  FALX_DETAIL_INLINE T* address() const noexcept { return &m_current.value; }

private:
  union cell {
    using element = std::remove_all_extents_t<T>;

    constexpr cell()
      requires std::is_default_constructible_v<T>
        : value() {}
    constexpr cell() : zeros() {}
    constexpr explicit cell(const auto&... arguments) : value{converted(arguments)...} {}

    /// Braces allow `{1}` for a float only while the 1 is still a constant.
    template <class Argument> static constexpr decltype(auto) converted(const Argument& argument) {
      if constexpr (std::is_arithmetic_v<element> && std::is_arithmetic_v<Argument>)
        return static_cast<std::remove_cv_t<element>>(argument);
      else
        return argument;
    }

    std::remove_cv_t<T> value;
    std::byte zeros[sizeof(T)];
  };

  mutable cell m_current;
  cell m_first;
};

#endif

} // namespace falx::detail::target
