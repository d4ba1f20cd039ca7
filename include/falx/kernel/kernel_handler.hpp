// Specialization constants. Kernels are compiled ahead of time, so they read the values from a table.
#pragma once

#include <falx/kernel/buffer_origin.hpp>
#include <falx/target/identity.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace sycl {

template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Arguments>
  explicit constexpr specialization_id(Arguments&&... arguments) : m_default(std::forward<Arguments>(arguments)...) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id(specialization_id&&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  specialization_id& operator=(specialization_id&&) = delete;
  ~specialization_id() = default;

  friend constexpr const T& default_of(const specialization_id& constant) { return constant.m_default; }

private:
  T m_default;
};

} // namespace sycl

namespace falx::detail {

template <auto& SpecName> using value_of_constant = typename std::remove_reference_t<decltype(SpecName)>::value_type;

/// The host and the CPU know a constant by its address, and a GPU by its name.
struct constant_key {
  const void* address;
  std::uint64_t name;
};

/// A table is a sequence of these, each followed by its value. One of 0 bytes ends it.
struct alignas(32) constant_entry {
  constant_key key;
  std::size_t bytes; ///< from this entry to the next
};

template <auto& SpecName> struct constant_name {};

template <auto& SpecName> constant_key key_of_constant() { return {&SpecName, stable_hash<constant_name<SpecName>>}; }

template <auto& SpecName> bool is_key_of(const constant_key& key) {
  return target::reaches_host ? key.address == &SpecName : key.name == stable_hash<constant_name<SpecName>>;
}

/// `table` may be null.
template <auto& SpecName> value_of_constant<SpecName> read_constant(const std::byte* table) {
  auto value = default_of(SpecName);
  while (table != nullptr) {
    constant_entry entry{};
    __builtin_memcpy(&entry, table, sizeof entry);
    if (entry.bytes == 0) break;
    if (is_key_of<SpecName>(entry.key)) {
      __builtin_memcpy(static_cast<void*>(&value), table + sizeof entry, sizeof value);
      break;
    }
    table += entry.bytes;
  }
  return value;
}

} // namespace falx::detail

namespace sycl {

class handler;

class kernel_handler {
public:
  template <auto& SpecName> falx::detail::value_of_constant<SpecName> get_specialization_constant() const {
    return falx::detail::read_constant<SpecName>(
        static_cast<const std::byte*>(__builtin_assume_aligned(m_table.get(), 32)));
  }

private:
  friend handler;
  explicit kernel_handler(const falx::detail::buffer_origin& table) : m_table(table) {}

  falx::detail::buffer_origin m_table;
};

} // namespace sycl
