// sycl_ext_oneapi_device_architecture in kernels: code that only some architectures compile.
#pragma once

#include <falx/target/architecture.hpp>

#include <concepts>

namespace falx::detail {

constexpr bool compiled_for_family_of(architecture member) {
  return family_of(target::compiled_architecture) == family_of(member);
}

/// A link in a chain of conditions. It is `Open` if none before it held.
template <bool Open> class architecture_chain {
  static constexpr architecture m_here = target::compiled_architecture;

public:
  template <architecture... Any> static auto else_if_architecture_is(std::invocable auto action) {
    return next<(architecture_is(m_here, Any) || ...)>(action);
  }
  template <arch_category... Any> static auto else_if_architecture_is(std::invocable auto action) {
    return next<(architecture_is(m_here, Any) || ...)>(action);
  }
  template <architecture Bound> static auto else_if_architecture_is_lt(std::invocable auto action) {
    return next<(compiled_for_family_of(Bound) && m_here < Bound)>(action);
  }
  template <architecture Bound> static auto else_if_architecture_is_le(std::invocable auto action) {
    return next<(compiled_for_family_of(Bound) && m_here <= Bound)>(action);
  }
  template <architecture Bound> static auto else_if_architecture_is_gt(std::invocable auto action) {
    return next<(compiled_for_family_of(Bound) && m_here > Bound)>(action);
  }
  template <architecture Bound> static auto else_if_architecture_is_ge(std::invocable auto action) {
    return next<(compiled_for_family_of(Bound) && m_here >= Bound)>(action);
  }
  template <architecture First, architecture Last>
  static auto else_if_architecture_is_between(std::invocable auto action) {
    static_assert(family_of(First) == family_of(Last), "if_architecture_is_between needs two of one family");
    return next<(First <= m_here && m_here <= Last)>(action);
  }
  static void otherwise(std::invocable auto action) { next<true>(action); }

private:
  template <bool Holds, class Action> static architecture_chain<Open && !Holds> next([[maybe_unused]] Action& action) {
    if constexpr (Open && Holds) action();
    return {};
  }
};

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <architecture... Any> auto if_architecture_is(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is<Any...>(action);
}
template <arch_category... Any> auto if_architecture_is(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is<Any...>(action);
}
template <architecture Bound> auto if_architecture_is_lt(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is_lt<Bound>(action);
}
template <architecture Bound> auto if_architecture_is_le(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is_le<Bound>(action);
}
template <architecture Bound> auto if_architecture_is_gt(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is_gt<Bound>(action);
}
template <architecture Bound> auto if_architecture_is_ge(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is_ge<Bound>(action);
}
template <architecture First, architecture Last> auto if_architecture_is_between(std::invocable auto action) {
  return falx::detail::architecture_chain<true>::else_if_architecture_is_between<First, Last>(action);
}

} // namespace sycl::ext::oneapi::experimental
