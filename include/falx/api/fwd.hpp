// The host classes, declared.
#pragma once

#include <falx/core/backend.hpp>
#include <falx/core/memory_model.hpp>

#include <type_traits>

/// Takes the parentheses off a macro argument that has commas.
#define FALX_DETAIL_UNWRAP(...) __VA_ARGS__

namespace falx::detail {

/// The way into the host classes for library code. See internals.hpp.
struct internals;

template <class T>
inline constexpr sycl::access_mode default_mode =
    std::is_const_v<T> ? sycl::access_mode::read : sycl::access_mode::read_write;

} // namespace falx::detail

namespace sycl {

enum class bundle_state { input, object, executable };

class context;
class device;
class event;
class handler;
class interop_handle;
class kernel;
class kernel_id;
class platform;
class queue;

template <bundle_state State> class kernel_bundle;

namespace ext::oneapi {
template <class... Properties> class accessor_property_list;
} // namespace ext::oneapi

template <class T> class buffer_allocator;
template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>> class buffer;

template <class T, int Dimensions = 1, access_mode Mode = falx::detail::default_mode<T>, target Target = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t,
          class Properties = ext::oneapi::accessor_property_list<>>
class accessor;
template <class T, int Dimensions = 1, access_mode Mode = falx::detail::default_mode<T>> class host_accessor;
template <class T, int Dimensions = 1> class local_accessor;

} // namespace sycl
