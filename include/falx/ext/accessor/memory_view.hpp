// Where the elements of a memory object are. It carries no rights, and is what a tagged accessor is made from.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/short_text.hpp>
#include <falx/kernel/kernel_error.hpp>
#include <falx/target/work_item.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx {

enum class address_space { unknown, host, global, local, shared };

} // namespace falx

namespace falx::detail {

/// The place of an element in the local memory of whichever work-group asks.
enum class local_offset : std::uint32_t {};

template <class T, address_space Space>
using handle_for = std::conditional_t<Space == address_space::local, local_offset, T*>;

template <class T> FALX_DETAIL_INLINE T* resolve(T* handle) { return handle; }
template <class T> FALX_DETAIL_INLINE T* resolve(local_offset handle) {
  return reinterpret_cast<T*>(target::work_item::local_memory() + static_cast<std::uint32_t>(handle));
}

template <class T> FALX_DETAIL_INLINE T* after_bytes(T* handle, std::ptrdiff_t bytes) {
  using byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  return reinterpret_cast<T*>(reinterpret_cast<byte*>(handle) + bytes);
}
FALX_DETAIL_INLINE local_offset after_bytes(local_offset handle, std::ptrdiff_t bytes) {
  return static_cast<local_offset>(static_cast<std::uint32_t>(handle) + static_cast<std::uint32_t>(bytes));
}

} // namespace falx::detail

namespace falx {

/// The last index varies fastest. `pitches[d]` is the distance in bytes from index i to i + 1 of dimension d. The last
/// dimension has none, as its elements are adjacent, unless the view is `Strided`.
template <class T, std::size_t Dimensions, address_space Space = address_space::unknown, bool Strided = false>
struct memory_view {
  static_assert(Dimensions > 0, "a memory object has at least one dimension");

  detail::handle_for<T, Space> first;
  std::array<std::size_t, Dimensions> extents;
  std::array<std::size_t, Dimensions - (Strided ? 0 : 1)> pitches{};
};

/// Memory with no gaps: `dense(pointer, {rows, columns})`.
template <class T, std::size_t Dimensions>
memory_view<T, Dimensions> dense(T* first, const std::array<std::size_t, Dimensions>& extents) {
  memory_view<T, Dimensions> view{first, extents};
  std::size_t pitch = sizeof(T);
  for (std::size_t d = Dimensions - 1; d > 0; --d) view.pitches[d - 1] = pitch *= extents[d];
  return view;
}

template <class T, std::size_t Dimensions> auto dense(T* first, const std::size_t (&extents)[Dimensions]) {
  return falx::dense(first, std::to_array(extents));
}

/// Memory with padded rows: `pitched(pointer, {rows, columns}, {bytes_per_row})`. Fails as kernel_error() does if rows
/// would overlap or be misaligned.
template <class T, std::size_t Dimensions>
memory_view<T, Dimensions> pitched(T* first, const std::array<std::size_t, Dimensions>& extents,
                                   const std::type_identity_t<std::array<std::size_t, Dimensions - 1>>& pitches) {
  std::size_t inner = sizeof(T);
  for (std::size_t d = Dimensions - 1; d > 0; inner = pitches[--d]) {
    if (pitches[d - 1] >= inner * extents[d] && pitches[d - 1] % alignof(T) == 0) continue;
    char text[200];
    detail::short_text(text) << "falx::pitched: the pitch is " << static_cast<std::ptrdiff_t>(pitches[d - 1])
                             << ". Give it in bytes: at least " << static_cast<std::ptrdiff_t>(inner * extents[d])
                             << ", and a multiple of " << std::ptrdiff_t{alignof(T)};
    kernel_error(text, nullptr, 0);
  }
  return {first, extents, pitches};
}

template <class T, std::size_t Dimensions>
auto pitched(T* first, const std::size_t (&extents)[Dimensions],
             const std::type_identity_t<std::array<std::size_t, Dimensions - 1>>& pitches) {
  return falx::pitched(first, std::to_array(extents), pitches);
}

/// Specialise this to add a memory object, with `static memory_view<...> view(Object&)`. The object may be const, and
/// then the view's elements should be too. Further arguments of falx::access() are passed on.
template <class Object> struct memory_traits;

} // namespace falx
