// sycl::reduction
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/api/reduction/properties.hpp>
#include <falx/core/exception.hpp>
#include <falx/core/span.hpp>
#include <falx/reduction/monoid.hpp>
#include <falx/reduction/variable.hpp>

#include <cstddef>
#include <type_traits>

namespace falx::detail {

/// `Memory` is a pointer, or an accessor of one element.
template <class Memory> struct user_destination {
  Memory memory;
  bool keeps_value;

  template <class Monoid>
  FALX_DETAIL_INLINE void store(const Monoid& monoid, std::size_t index, const typename Monoid::total& total) const {
    using value = typename Monoid::value_type;
    value& element = *(first() + index);
    maybe<value> start;
    if (keeps_value)
      start = maybe<value>(element);
    else if constexpr (Monoid::has_identity)
      start = maybe<value>(monoid.identity());
    monoid.conclude(start, total, element);
  }

  FALX_DETAIL_INLINE auto* first() const {
    if constexpr (std::is_pointer_v<Memory>)
      return memory;
    else
      return __builtin_addressof(*memory.begin());
  }

  /// Null for an accessor.
  const void* usm_address() const {
    if constexpr (std::is_pointer_v<Memory>)
      return memory;
    else
      return nullptr;
  }
};

/// The variable behind every overload. `Given` is T or no_identity.
template <class T, bool IsSpan = false, std::size_t Extent = 1, class Memory, class Given, class Op, class Properties>
auto make_variable(const Memory& memory, const Given& identity, const Op& op, const Properties& properties) {
  namespace oneapi = sycl::ext::oneapi::experimental;
  static_assert(!std::is_const_v<T>, "A reduction variable cannot be const");
  static_assert(Combiner<Op, T>,
                "The operator of a reduction of T must be a function object or a lambda, not a function "
                "pointer, with the signature T operator()(const T&, const T&) const");
  static_assert(Extent != sycl::dynamic_extent, "The span of a reduction needs a fixed size: sycl::span<T, N>");
  using monoid_type = monoid<T, Op, Given>;
  static_assert(monoid_type::has_identity || !HasStaticProperty<Properties, oneapi::initialize_to_identity_key>,
                "initialize_to_identity needs an identity: sycl::reduction(variable, identity, operator, properties)");

  const bool initialize = asks_to_initialize(properties);
  if (initialize && !monoid_type::has_identity)
    fail(sycl::errc::invalid, "sycl::reduction: initialize_to_identity is set, but no identity is known for this type "
                              "and operator. Pass one before the operator, or leave the property out.");
  if constexpr (std::is_pointer_v<Memory>) {
    if (memory == nullptr && Extent != 0)
      fail(sycl::errc::invalid, "sycl::reduction: the variable's address is null. Pass memory that the device can "
                                "reach, such as a result of malloc_device or malloc_shared.");
  }
  constexpr variable_shape shape{IsSpan, Extent, IsSpan && HasStaticProperty<Properties, oneapi::deterministic_key>};
  return reduction_variable<monoid_type, user_destination<Memory>, shape>{monoid_type(op, identity),
                                                                          {memory, !initialize}};
}

/// Throws errc::invalid unless a buffer or an accessor has one element.
inline void check_one_element(const char* kind, std::size_t size) {
  if (size != 1)
    fail(sycl::errc::invalid,
         "sycl::reduction: the %s has %zu elements, and must have exactly 1. To reduce into an array, pass a "
         "sycl::span<T, N> of USM.",
         kind, size);
}

template <class T, int Dimensions, class Allocator>
sycl::accessor<T, Dimensions> access_variable(sycl::buffer<T, Dimensions, Allocator>& variable,
                                              sycl::handler& commands) {
  check_one_element("buffer", variable.size());
  return sycl::accessor<T, Dimensions>(variable, commands);
}

/// Tells an operator from the properties that may stand in the same place.
template <class T>
concept NotProperties = !ReductionProperties<T>;

} // namespace falx::detail

namespace sycl {

// The last argument is a property_list, or a oneAPI properties list.

template <class T, int Dimensions, class Allocator, class BinaryOperation,
          falx::detail::ReductionProperties Properties = property_list>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& commands, BinaryOperation combiner,
               const Properties& properties = {}) {
  return falx::detail::make_variable<T>(falx::detail::access_variable(variable, commands), falx::detail::no_identity{},
                                        combiner, properties);
}

template <class T, int Dimensions, class Allocator, falx::detail::NotProperties BinaryOperation,
          falx::detail::ReductionProperties Properties = property_list>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& commands, const std::type_identity_t<T>& identity,
               BinaryOperation combiner, const Properties& properties = {}) {
  return falx::detail::make_variable<T>(falx::detail::access_variable(variable, commands), identity, combiner,
                                        properties);
}

template <class T, class BinaryOperation, falx::detail::ReductionProperties Properties = property_list>
auto reduction(T* variable, BinaryOperation combiner, const Properties& properties = {}) {
  return falx::detail::make_variable<T>(variable, falx::detail::no_identity{}, combiner, properties);
}

template <class T, falx::detail::NotProperties BinaryOperation,
          falx::detail::ReductionProperties Properties = property_list>
auto reduction(T* variable, const std::type_identity_t<T>& identity, BinaryOperation combiner,
               const Properties& properties = {}) {
  return falx::detail::make_variable<T>(variable, identity, combiner, properties);
}

template <class T, std::size_t Extent, class BinaryOperation,
          falx::detail::ReductionProperties Properties = property_list>
auto reduction(span<T, Extent> variables, BinaryOperation combiner, const Properties& properties = {}) {
  return falx::detail::make_variable<T, true, Extent>(variables.data(), falx::detail::no_identity{}, combiner,
                                                      properties);
}

template <class T, std::size_t Extent, falx::detail::NotProperties BinaryOperation,
          falx::detail::ReductionProperties Properties = property_list>
auto reduction(span<T, Extent> variables, const std::type_identity_t<T>& identity, BinaryOperation combiner,
               const Properties& properties = {}) {
  return falx::detail::make_variable<T, true, Extent>(variables.data(), identity, combiner, properties);
}

} // namespace sycl
