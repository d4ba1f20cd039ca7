// sycl::stream
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/api/identity.hpp>
#include <falx/api/property_list.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/values/elementwise.hpp>
#include <falx/core/values/half.hpp>
#include <falx/kernel/groups/hierarchical.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/kernel/stream_log.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

struct stream_setting {
  record_kind kind;
  int value;
};

} // namespace falx::detail

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

inline constexpr auto flush = stream_manipulator::flush;
inline constexpr auto dec = stream_manipulator::dec;
inline constexpr auto hex = stream_manipulator::hex;
inline constexpr auto oct = stream_manipulator::oct;
inline constexpr auto noshowbase = stream_manipulator::noshowbase;
inline constexpr auto showbase = stream_manipulator::showbase;
inline constexpr auto noshowpos = stream_manipulator::noshowpos;
inline constexpr auto showpos = stream_manipulator::showpos;
inline constexpr auto endl = stream_manipulator::endl;
inline constexpr auto fixed = stream_manipulator::fixed;
inline constexpr auto scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat;
inline constexpr auto defaultfloat = stream_manipulator::defaultfloat;

constexpr falx::detail::stream_setting setprecision(int digits) {
  return {falx::detail::record_kind::precision, digits};
}
constexpr falx::detail::stream_setting setw(int width) { return {falx::detail::record_kind::width, width}; }

class stream : public falx::detail::with_identity<stream>, public falx::detail::with_properties<stream> {
public:
  stream(std::size_t total_bytes, std::size_t work_item_bytes, handler& commands, const property_list& list = {});

  std::size_t size() const noexcept { return m_total_bytes; }
  std::size_t get_size() const { return size(); }
  std::size_t get_work_item_buffer_size() const { return m_work_item_bytes; }
  std::size_t get_max_statement_size() const { return get_work_item_buffer_size(); }

  friend const falx::detail::stream_log& log_of(const stream& out) noexcept { return out.m_log; }

private:
  friend with_identity;
  friend with_properties;
  std::uint64_t identity() const noexcept { return m_serial; }
  /// No property applies to a stream.
  static property_list properties() noexcept { return {}; }

  falx::detail::stream_log m_log;
  std::size_t m_total_bytes;
  std::size_t m_work_item_bytes;
  std::uint64_t m_serial;
};

} // namespace sycl

namespace falx::detail {

inline void put(const stream_log& log, const char* text) {
  std::uint32_t length = 0;
  while (text[length] != 0) ++length;
  log.append(record_kind::text, 0, length, text);
}
inline void put(const stream_log& log, const volatile void* address) {
  log.append(record_kind::pointer, reinterpret_cast<std::uintptr_t>(address));
}
inline void put(const stream_log& log, stream_setting setting) {
  log.append(setting.kind, static_cast<std::uint64_t>(setting.value));
}
inline void put(const stream_log& log, sycl::stream_manipulator which) {
  log.append(record_kind::manipulator, static_cast<std::uint64_t>(which));
}

template <class T>
  requires(std::is_arithmetic_v<T> || std::same_as<T, sycl::half> ||
           (std::is_enum_v<T> && std::convertible_to<T, long long>))
void put(const stream_log& log, const T& value) {
  if constexpr (std::same_as<T, bool>)
    put(log, value ? "true" : "false");
  else if constexpr (std::same_as<T, char>)
    log.append(record_kind::text, 0, 1, &value);
  else if constexpr (std::is_enum_v<T>)
    put(log, +static_cast<std::underlying_type_t<T>>(value));
  else if constexpr (std::is_integral_v<T>)
    log.append(std::is_signed_v<T> ? record_kind::signed_integer : record_kind::unsigned_integer,
               static_cast<std::uint64_t>(+value), sizeof(T));
  else
    log.append(record_kind::floating, __builtin_bit_cast(std::uint64_t, static_cast<double>(value)));
}

template <class T, sycl::access::address_space Space, sycl::access::decorated IsDecorated>
void put(const stream_log& log, const sycl::multi_ptr<T, Space, IsDecorated>& pointer) {
  put(log, static_cast<const volatile void*>(pointer.get_raw()));
}

template <class Elements> void put_elements(const stream_log& log, const Elements& elements, int count) {
  for (int i = 0; i < count; ++i) {
    put(log, i == 0 ? "{" : ", ");
    put(log, elements[i]);
  }
  put(log, "}");
}

template <VecOrSwizzle Vector> void put(const stream_log& log, const Vector& vector) {
  put_elements(log, vector, static_cast<int>(vector.size()));
}
template <int D> void put(const stream_log& log, const sycl::id<D>& index) { put_elements(log, index, D); }
template <int D> void put(const stream_log& log, const sycl::range<D>& extent) { put_elements(log, extent, D); }

template <class... Parts> void put_all(const stream_log& log, const Parts&... parts) { (put(log, parts), ...); }

template <int D, bool WithOffset> void put(const stream_log& log, const sycl::item<D, WithOffset>& item) {
  put_all(log, "item(range: ", item.get_range(), ", id: ", item.get_id(), ")");
}
template <int D> void put(const stream_log& log, const sycl::nd_range<D>& space) {
  put_all(log, "nd_range(global_range: ", space.get_global_range(), ", local_range: ", space.get_local_range(),
          ", offset: ", space.get_offset(), ")");
}
template <int D> void put(const stream_log& log, const sycl::nd_item<D>& item) {
  put_all(log, "nd_item(global_id: ", item.get_global_id(), ", local_id: ", item.get_local_id(), ")");
}
template <int D> void put(const stream_log& log, const sycl::group<D>& team) {
  put_all(log, "group(id: ", team.get_group_id(), ", local_range: ", team.get_local_range(),
          ", group_range: ", team.get_group_range(), ")");
}
template <int D> void put(const stream_log& log, const sycl::h_item<D>& item) {
  put_all(log, "h_item(global_id: ", item.get_global_id(), ", logical_id: ", item.get_logical_local_id(),
          ", physical_id: ", item.get_physical_local_id(), ")");
}

} // namespace falx::detail

namespace sycl {

/// Falx's own types may add an overload of falx::detail::put, and a program's an operator<< of their own.
template <class T>
  requires requires(const falx::detail::stream_log& log, const T& value) { put(log, value); }
const stream& operator<<(const stream& out, const T& value) {
  put(log_of(out), value);
  return out;
}

} // namespace sycl
