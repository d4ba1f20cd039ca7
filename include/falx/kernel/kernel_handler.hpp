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

/// The start of a command group's table. Its slots follow, and then the values. libfalx chooses a hash function that
/// gives each constant with a value a slot of its own, so a kernel looks in one place.
struct alignas(32) constant_hash {
  std::uint64_t multiplier;
  std::uint64_t shift;

  FALX_DETAIL_INLINE std::size_t slot_of(std::uint64_t key) const { return (key * multiplier) >> shift; }
};

struct constant_slot {
  std::uint64_t key;    ///< a member of a constant_key, or 0
  std::uint64_t offset; ///< of the value in the table; a multiple of alignof(constant_hash)
};

template <auto& SpecName> struct constant_name {};

template <auto& SpecName> constant_key key_of_constant() { return {&SpecName, stable_hash<constant_name<SpecName>>}; }

/// The value at `bytes`, or the constant's default if that is null.
template <auto& SpecName> FALX_DETAIL_INLINE value_of_constant<SpecName> value_or_default(const void* bytes) {
  auto value = default_of(SpecName);
  if (bytes != nullptr) __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

/// `table` may be null.
template <auto& SpecName> FALX_DETAIL_INLINE value_of_constant<SpecName> read_constant(const void* table) {
  if (table == nullptr) return default_of(SpecName);
  const std::uint64_t key =
      target::reaches_host ? reinterpret_cast<std::uintptr_t>(&SpecName) : stable_hash<constant_name<SpecName>>;
  const auto* hash = static_cast<const constant_hash*>(table);
  const constant_slot slot = reinterpret_cast<const constant_slot*>(hash + 1)[hash->slot_of(key)];
  if (slot.key != key) return default_of(SpecName);
  const std::byte* value = static_cast<const std::byte*>(table) + slot.offset;
  return value_or_default<SpecName>(__builtin_assume_aligned(value, alignof(constant_hash)));
}

/// Whether device code of the program reads the constant. It is known once static initialisation is over.
template <auto& SpecName> constinit inline bool is_read_by_kernels = false;
template <auto& SpecName> inline const bool notes_reading = is_read_by_kernels<SpecName> = true;

} // namespace falx::detail

namespace sycl {

class handler;

class kernel_handler {
public:
  template <auto& SpecName> falx::detail::value_of_constant<SpecName> get_specialization_constant() const {
    if constexpr (falx::detail::target::reaches_host) static_cast<void>(&falx::detail::notes_reading<SpecName>);
    return falx::detail::read_constant<SpecName>(m_table.get());
  }

private:
  friend handler;
  explicit kernel_handler(const falx::detail::buffer_origin& table) : m_table(table) {}

  falx::detail::buffer_origin m_table;
};

} // namespace sycl
