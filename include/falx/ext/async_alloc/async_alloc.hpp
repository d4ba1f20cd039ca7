// sycl_ext_oneapi_async_memory_alloc: allocations that are freed in the order of a queue, without waiting for it.
#pragma once

#include <falx/api/identity.hpp>
#include <falx/api/queue.hpp>
#include <falx/core/properties.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#define SYCL_EXT_ONEAPI_ASYNC_MEMORY_ALLOC 1

namespace falx::detail {

class usm_pool;
struct pool_internals;

/// The base of a property that may stand in a property_list and in a `properties`.
template <property_key Key> struct pool_property : property_tag<Key>, static_property_key {};

template <class T>
concept PoolProperty = RuntimeProperty<T> && std::derived_from<T, static_property_key>;

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

namespace property::memory_pool {

struct initial_threshold : falx::detail::pool_property<falx::detail::property_key::initial_threshold> {
  initial_threshold(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};

struct maximum_size : falx::detail::pool_property<falx::detail::property_key::maximum_size> {
  maximum_size(std::size_t bytes) : value(bytes) {}
  std::size_t value;
};

struct read_only : falx::detail::pool_property<falx::detail::property_key::read_only_pool> {};
struct zero_init : falx::detail::pool_property<falx::detail::property_key::zero_init> {};

using initial_threshold_key = initial_threshold;
using maximum_size_key = maximum_size;
using read_only_key = read_only;
using zero_init_key = zero_init;

} // namespace property::memory_pool

// Programs name them both ways.
using property::memory_pool::initial_threshold;
using property::memory_pool::maximum_size;
using property::memory_pool::zero_init;

/// These properties have values at run time, which other lists do not.
template <falx::detail::PoolProperty First, falx::detail::PoolProperty... Others> class properties<First, Others...> {
public:
  properties(First first, Others... others) : m_list(first, others...) {}

  template <class Key> static constexpr bool has_property() {
    return (std::same_as<Key, First> || ... || std::same_as<Key, Others>);
  }
  template <class Key> Key get_property() const { return m_list.get_property<Key>(); }

  operator property_list() const { return m_list; }

private:
  property_list m_list;
};

/// Misuse throws errc::invalid.
class memory_pool : public falx::detail::with_identity<memory_pool> {
  /// A list of either kind.
  struct any_list : property_list {
    using property_list::property_list;
    any_list() = default;
    any_list(empty_properties_t) {}
    any_list(const property_list& list) : property_list(list) {}
    template <class... Values>
    any_list(const properties<Values...>& list) : property_list(list.operator property_list()) {}
  };

public:
  memory_pool(const context& owner, usm::alloc kind, const any_list& list = {});
  memory_pool(const context& owner, const device& where, usm::alloc kind, const any_list& list = {});
  memory_pool(const queue& like, usm::alloc kind, const any_list& list = {});

  /// Hands out parts of a USM allocation, which must outlive them.
  memory_pool(const context& owner, void* memory, std::size_t bytes, const any_list& list = {});

  context get_context() const;
  device get_device() const;
  usm::alloc get_alloc_kind() const;
  std::size_t get_threshold() const;
  std::size_t get_reserved_size_current() const;
  std::size_t get_used_size_current() const;
  void increase_threshold_to(std::size_t bytes);

private:
  friend with_identity;
  friend falx::detail::pool_internals;
  explicit memory_pool(std::shared_ptr<falx::detail::usm_pool> state) : m_state(std::move(state)) {}
  const void* identity() const noexcept { return m_state.get(); }

  std::shared_ptr<falx::detail::usm_pool> m_state;
};

// These give null for 0 bytes, and throw errc::memory_allocation if the memory is not to be had.
void* async_malloc(const queue& where, usm::alloc kind, std::size_t bytes);
void* async_malloc(handler& commands, usm::alloc kind, std::size_t bytes);
void* async_malloc_from_pool(const queue& where, std::size_t bytes, const memory_pool& pool);
void* async_malloc_from_pool(handler& commands, std::size_t bytes, const memory_pool& pool);

/// Throws errc::invalid unless `memory` is null, or a live result of the functions above.
void async_free(const queue& where, void* memory);
void async_free(handler& commands, void* memory);

} // namespace sycl::ext::oneapi::experimental
