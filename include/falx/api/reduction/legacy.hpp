// The reductions that oneAPI had before SYCL 2020.
#pragma once

#include <falx/api/reduction/interface.hpp>
#include <falx/core/functional.hpp>

#include <concepts>
#include <type_traits>

namespace falx::detail {

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder IsPlaceholder,
          class Given, class Op>
auto make_legacy_variable(const sycl::accessor<T, Dimensions, Mode, Target, IsPlaceholder>& variable,
                          const Given& identity, const Op& op) {
  static_assert(Mode != sycl::access_mode::read, "The accessor of a reduction must be read_write or discard_write");
  check_one_element("accessor", variable.size());
  auto result = make_variable<T>(variable, identity, op, sycl::property_list());
  result.destination.keeps_value =
      Mode != sycl::access_mode::discard_write && Mode != sycl::access_mode::discard_read_write;
  return result;
}

template <class T>
concept LegacyAccessor = requires(const T& variable) { variable.is_placeholder(); };

} // namespace falx::detail

namespace sycl::ext::oneapi {

using sycl::has_known_identity;
using sycl::has_known_identity_v;
using sycl::known_identity;
using sycl::known_identity_v;

/// `variable` is a pointer, a span, or an accessor of one element, whose old value counts unless its mode discards it.
template <class Variable, class BinaryOperation>
[[deprecated("use sycl::reduction")]] auto reduction(Variable variable, BinaryOperation combiner) {
  if constexpr (falx::detail::LegacyAccessor<Variable>)
    return falx::detail::make_legacy_variable(variable, falx::detail::no_identity{}, combiner);
  else
    return sycl::reduction(variable, combiner);
}

template <class Variable, class Identity, class BinaryOperation>
[[deprecated("use sycl::reduction")]] auto reduction(Variable variable, const Identity& identity,
                                                     BinaryOperation combiner) {
  if constexpr (falx::detail::LegacyAccessor<Variable>)
    return falx::detail::make_legacy_variable(variable, static_cast<typename Variable::value_type>(identity), combiner);
  else
    return sycl::reduction(variable, identity, combiner);
}

} // namespace sycl::ext::oneapi
