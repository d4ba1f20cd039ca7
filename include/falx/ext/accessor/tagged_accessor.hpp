// falx::tagged_accessor
#pragma once

#include <falx/core/id.hpp>
#include <falx/ext/accessor/memory_view.hpp>
#include <falx/ext/accessor/modes.hpp>
#include <falx/kernel/bounds_check.hpp>
#include <falx/kernel/item.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

namespace falx::detail {

/// A kernel's global memory includes what it shares with the host. Where nothing is known, the user is trusted.
constexpr bool space_converts(address_space from, address_space to) {
  if (from == to) return true;
  if (to == address_space::global) return from == address_space::shared || from == address_space::unknown;
  return to == address_space::unknown && from != address_space::local;
}

/// An integer, a sycl::id<1> or a sycl::item<1>.
template <class T>
concept OneIndex = std::convertible_to<T, std::size_t> && !std::floating_point<T>;

/// A sycl::id or sycl::item of several dimensions.
template <class T, std::size_t Dimensions>
concept WholeIndex =
    Dimensions > 1 && Dimensions <= 3 && T::dimensions == Dimensions&& std::convertible_to<T, sycl::id<T::dimensions>>;

} // namespace falx::detail

namespace falx {

/// A view of elements of type `T` that allows what `Modes` does: one mode, or a mode_list. It owns nothing.
template <class T, std::size_t Dimensions, class Modes = modes::read_write, std::integral Index = std::size_t,
          address_space Space = address_space::unknown, bool Strided = false>
class tagged_accessor {
  static_assert(!std::is_const_v<T>, "the mode makes a tagged accessor read-only: name the element type without const");

  using rights = detail::rights<Modes>;
  using stored = std::conditional_t<rights::template only_read<T>, const T, T>;
  static constexpr std::size_t pitch_count = Dimensions - (Strided ? 0 : 1);

  static_assert(Space != address_space::local || !rights::template has<modes::cached_read>,
                "modes::cached_read is for global memory: read local memory with modes::read");

public:
  using value_type = T;
  using mode_type = Modes;
  using index_type = Index;
  using extents_type = std::array<Index, Dimensions>;
  /// What a subscript gives.
  using reference = decltype(mode_traits<typename rights::acting>::access(std::declval<stored*>()));
  static constexpr std::size_t dimensions = Dimensions;
  static constexpr address_space space = Space;

  /// Has no elements.
  tagged_accessor() = default;

  /// Fails as kernel_error() does if an extent or a pitch does not fit in `Index`.
  template <class Element>
    requires(std::same_as<Element, T> || std::same_as<Element, stored>)
  explicit tagged_accessor(const memory_view<Element, Dimensions, Space, Strided>& view)
      : m_first(view.first), m_extents(narrowed(view.extents)), m_pitches(narrowed(view.pitches)) {}

  /// Narrows the rights. No conversion widens them.
  template <class Wider, class OtherIndex, address_space OtherSpace>
    requires(rights::template within<Wider> && detail::space_converts(OtherSpace, Space))
  tagged_accessor(const tagged_accessor<T, Dimensions, Wider, OtherIndex, OtherSpace, Strided>& other)
      : m_first(other.m_first), m_extents(narrowed(other.m_extents)), m_pitches(narrowed(other.m_pitches)) {}

  const extents_type& extents() const { return m_extents; }
  Index extent(std::size_t dimension) const { return m_extents[dimension]; }

  /// The bytes from one index of `dimension` to the next.
  std::size_t pitch(std::size_t dimension) const { return dimension < pitch_count ? m_pitches[dimension] : sizeof(T); }

  std::size_t size() const {
    std::size_t product = 1;
    for (const Index each : m_extents) product *= each;
    return product;
  }
  bool empty() const { return size() == 0; }

  FALX_DETAIL_INLINE reference operator[](const extents_type& index) const
    requires(Dimensions > 1)
  {
    return at(index);
  }

  template <detail::OneIndex... Indices>
    requires(sizeof...(Indices) == Dimensions)
  FALX_DETAIL_INLINE reference operator()(Indices... indices) const {
    return at({convert(indices)...});
  }

  template <detail::WholeIndex<Dimensions> Id> FALX_DETAIL_INLINE reference operator()(const Id& id) const {
    std::array<position, Dimensions> index;
    for (std::size_t d = 0; d < Dimensions; ++d) index[d] = convert(id[static_cast<int>(d)]);
    return at(index);
  }
  template <detail::WholeIndex<Dimensions> Id> FALX_DETAIL_INLINE reference operator[](const Id& id) const {
    return (*this)(id);
  }

  /// An element, or with more dimensions the accessor of one slice.
  template <detail::OneIndex One> FALX_DETAIL_INLINE decltype(auto) operator[](One outermost) const {
    if constexpr (Dimensions == 1) {
      return (*this)(outermost);
    } else {
      const position index = convert(outermost);
      if constexpr (detail::checked) detail::check_bounds<1>(&index, m_extents);
      tagged_accessor<T, Dimensions - 1, Modes, Index, Space, Strided> slice;
      slice.m_first = detail::after_bytes(m_first, bytes_to(index, 0));
      for (std::size_t d = 1; d < Dimensions; ++d) slice.m_extents[d - 1] = m_extents[d];
      for (std::size_t d = 1; d < pitch_count; ++d) slice.m_pitches[d - 1] = m_pitches[d];
      return slice;
    }
  }

  /// The box of `extents` elements that starts at `offsets`. In checked mode it must lie within this one.
  tagged_accessor subview(const extents_type& offsets, const extents_type& extents) const {
    tagged_accessor part = *this;
    part.m_extents = extents;
    for (std::size_t d = 0; d < Dimensions; ++d)
      part.m_first = detail::after_bytes(part.m_first, bytes_to(offsets[d], d));
    if constexpr (detail::checked) {
      extents_type last;
      for (std::size_t d = 0; d < Dimensions; ++d) last[d] = offsets[d] + extents[d] - 1;
      if (!part.empty()) detail::check_bounds<Dimensions>(offsets, m_extents);
      if (!part.empty()) detail::check_bounds<Dimensions>(last, m_extents);
    }
    return part;
  }

  /// The same accessor with another index type. 32 bits save a GPU registers and instructions.
  template <std::integral Other> tagged_accessor<T, Dimensions, Modes, Other, Space, Strided> with_index() const {
    return *this;
  }

private:
  template <class, std::size_t, class, std::integral, address_space, bool> friend class tagged_accessor;

  /// Checked mode keeps all bits of an index, so that one which `Index` cannot hold is found too.
  using position = std::conditional_t<detail::checked, std::ptrdiff_t, Index>;

  template <class One> FALX_DETAIL_INLINE static position convert(One index) {
    if constexpr (std::integral<One>)
      return static_cast<position>(index);
    else
      return static_cast<position>(static_cast<std::size_t>(index));
  }

  template <class Other, std::size_t Count>
  static std::array<Index, Count> narrowed(const std::array<Other, Count>& sizes) {
    std::array<Index, Count> result;
    for (std::size_t d = 0; d < Count; ++d) {
      if constexpr (!std::same_as<Other, Index>) {
        if (!std::in_range<Index>(sizes[d]))
          kernel_error("an extent or a pitch does not fit in the accessor's index type: use a wider one", nullptr, 0);
      }
      result[d] = static_cast<Index>(sizes[d]);
    }
    return result;
  }

  FALX_DETAIL_INLINE std::ptrdiff_t bytes_to(position index, std::size_t dimension) const {
    return static_cast<std::ptrdiff_t>(index) * static_cast<std::ptrdiff_t>(pitch(dimension));
  }

  template <class Each = position> FALX_DETAIL_INLINE reference at(const std::array<Each, Dimensions>& index) const {
    if constexpr (detail::checked) detail::check_bounds<Dimensions>(index, m_extents);
    stored* element = detail::resolve<stored>(m_first);
    for (std::size_t d = 0; d < pitch_count; ++d) element = detail::after_bytes(element, bytes_to(index[d], d));
    return mode_traits<typename rights::acting>::access(Strided ? element : element + index[Dimensions - 1]);
  }

  detail::handle_for<stored, Space> m_first{};
  extents_type m_extents{};
  std::array<Index, pitch_count> m_pitches{};
};

/// The type of a kernel's parameter. It is what a buffer gives, and accessors of spans and of USM convert to it.
template <class T, std::size_t Dimensions, class Modes = modes::read_write, std::integral Index = std::size_t>
using buffer_accessor = tagged_accessor<T, Dimensions, Modes, Index, address_space::global>;

} // namespace falx
