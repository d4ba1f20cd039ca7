// The properties of queues, with those of extensions.
#pragma once

#include <falx/api/property_list.hpp>
#include <falx/runtime/device.hpp>

#include <type_traits>

namespace sycl::property::queue {

struct in_order : falx::detail::property_tag<falx::detail::property_key::in_order> {};
struct enable_profiling : falx::detail::property_tag<falx::detail::property_key::enable_profiling> {};

} // namespace sycl::property::queue

namespace sycl::ext::oneapi::property::queue {

/// An event that no one keeps costs next to nothing anyway, so the queue's events stay usable.
struct discard_events : falx::detail::property_tag<falx::detail::property_key::discard_events> {};

struct priority_low : falx::detail::property_tag<falx::detail::property_key::priority_low> {};
struct priority_normal : falx::detail::property_tag<falx::detail::property_key::priority_normal> {};
struct priority_high : falx::detail::property_tag<falx::detail::property_key::priority_high> {};

} // namespace sycl::ext::oneapi::property::queue

#define SYCL_EXT_INTEL_QUEUE_IMMEDIATE_COMMAND_LIST 1

// Hints for Level Zero, which mean nothing to any other back end.
namespace sycl::ext::intel::property::queue {

struct immediate_command_list : falx::detail::property_tag<falx::detail::property_key::immediate_command_list> {};
struct no_immediate_command_list : falx::detail::property_tag<falx::detail::property_key::no_immediate_command_list> {};

} // namespace sycl::ext::intel::property::queue

namespace falx::detail {

/// Of a queue from make_queue().
struct adopted_stream : property_tag<property_key::adopted_stream> {
  native_handle stream;
};

} // namespace falx::detail

namespace sycl {

template <> struct is_property_of<property::queue::in_order, queue> : std::true_type {};
template <> struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};
template <> struct is_property_of<ext::oneapi::property::queue::discard_events, queue> : std::true_type {};
template <> struct is_property_of<ext::oneapi::property::queue::priority_low, queue> : std::true_type {};
template <> struct is_property_of<ext::oneapi::property::queue::priority_normal, queue> : std::true_type {};
template <> struct is_property_of<ext::oneapi::property::queue::priority_high, queue> : std::true_type {};
template <> struct is_property_of<ext::intel::property::queue::immediate_command_list, queue> : std::true_type {};
template <> struct is_property_of<ext::intel::property::queue::no_immediate_command_list, queue> : std::true_type {};

} // namespace sycl
