// Carries the sub-group size that a kernel asks for to the body of its launch.
#pragma once

#include <falx/core/config.hpp>
#include <falx/runtime/described.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <unsigned Size, class Kernel> struct with_sub_group_size {
  Kernel kernel;

  template <class... Arguments>
    requires std::is_invocable_v<const Kernel&, Arguments...>
  FALX_DETAIL_INLINE void operator()(Arguments&&... arguments) const {
    kernel(std::forward<Arguments>(arguments)...);
  }
};

/// A wrapper that may stand around with_sub_group_size specialises this, to pass the size on.
template <class Kernel> inline constexpr unsigned sub_group_size_of = sub_group_size;
template <unsigned Size, class Kernel>
inline constexpr unsigned sub_group_size_of<with_sub_group_size<Size, Kernel>> = Size;

/// `fitted` itself, unless the kernel_call asks for other sub-groups than the usual. The launch refuses a size that no
/// device has.
template <class Call, class Fitted> decltype(auto) give_sub_group_size(Fitted&& fitted) {
  using type = std::remove_cvref_t<Fitted>;
  constexpr std::size_t size = described::stated_sub_group_size<Call>::value;
  if constexpr (size != sub_group_size && size >= smallest_sub_group && size <= largest_sub_group &&
                std::has_single_bit(size))
    return with_sub_group_size<size, type>{fitted};
  else
    return static_cast<std::conditional_t<std::is_lvalue_reference_v<Fitted>, Fitted, type>>(fitted);
}

} // namespace falx::detail
