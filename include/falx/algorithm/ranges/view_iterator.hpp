// How a range reaches the algorithms on iterators.
#pragma once

#include <falx/algorithm/ranges/zip_view.hpp>
#include <falx/algorithm/run.hpp>

#include <cstddef>
#include <iterator>
#include <ranges>
#include <tuple>
#include <type_traits>

namespace falx::detail::algo {

template <class R>
concept SizedRange = std::ranges::random_access_range<R> && std::ranges::sized_range<R>;

template <class V> inline constexpr bool is_subrange = false;
template <class It, class End, std::ranges::subrange_kind Kind>
inline constexpr bool is_subrange<std::ranges::subrange<It, End, Kind>> = true;

/// Whether to_device() can use the iterator without having the host walk it.
template <class It> inline constexpr bool is_transparent = std::contiguous_iterator<It> || Trusted<It>;
template <class It> inline constexpr bool is_transparent<std::reverse_iterator<It>> = is_transparent<It>;
template <class... Its> inline constexpr bool is_transparent<dpl::zip_iterator<Its...>> = (is_transparent<Its> && ...);

template <class V> constexpr bool is_self_contained();

template <class V> inline constexpr bool has_self_contained_parts = true;
template <template <class...> class View, class... Parts>
inline constexpr bool has_self_contained_parts<View<Parts...>> =
    ((!std::ranges::view<Parts> || algo::is_self_contained<Parts>()) && ...);

/// Whether a copy of the view needs no object on the host, such as a container, to find its elements.
template <class V> constexpr bool is_self_contained() {
  if constexpr (!std::ranges::view<V> || !std::copy_constructible<V> || is_instance<V, std::ranges::ref_view>)
    return false;
  else if constexpr (SelfStaging<std::ranges::iterator_t<V>>) // a buffer's
    return false;
  else if constexpr (is_subrange<V>)
    return is_transparent<std::ranges::iterator_t<V>> && !points_to_view<std::ranges::iterator_t<V>>;
  else if constexpr (requires(const V& view) { view.base(); })
    return algo::is_self_contained<decltype(std::declval<const V&>().base())>();
  else
    return has_self_contained_parts<V>;
}

template <class V> inline constexpr bool zips_arrays = false;
#ifdef __cpp_lib_ranges_zip
template <class... Views>
inline constexpr bool zips_arrays<std::ranges::zip_view<Views...>> =
    ((std::ranges::contiguous_range<Views> && std::ranges::borrowed_range<Views> &&
      !Trusted<std::ranges::iterator_t<Views>>) &&
     ...);
#endif

/// Refuses a view of arrays that the device cannot reach.
template <class Blamed, class V> void require_device_reach(const call& device, const V& view) {
  if constexpr (is_instance<V, zip_view>) {
    std::apply([&](const auto&... parts) { (algo::require_device_reach<Blamed>(device, parts), ...); },
               zipped_views(view));
  } else if constexpr (zips_arrays<V>) { // it does not show its views
    algo::visit_addresses(*view.begin(),
                          [&](const void* address) { device.require_device_reach(address, signature_of<Blamed>()); });
  } else if constexpr (requires { view.base(); }) {
    algo::require_device_reach<Blamed>(device, view.base());
  } else if constexpr (std::ranges::contiguous_range<const V> && std::ranges::borrowed_range<V>) {
    if (!Trusted<std::ranges::iterator_t<const V>>)
      device.require_device_reach(std::ranges::data(view), signature_of<Blamed>());
  }
}

/// Holds the view itself, so that a kernel gets the view's state and follows no pointer to the host.
template <class View>
class view_iterator : public iterator_facade<view_iterator<View>, std::ranges::range_value_t<View>,
                                             std::ranges::range_reference_t<View>> {
public:
  explicit view_iterator(const View& view) : m_view(view) {}

  FALX_DETAIL_INLINE std::ranges::range_reference_t<View> operator[](std::ptrdiff_t n) const {
    return algo::at(std::ranges::begin(m_view), m_index + n);
  }
  view_iterator& operator+=(std::ptrdiff_t n) {
    m_index += n;
    return *this;
  }
  friend std::ptrdiff_t operator-(const view_iterator& a, const view_iterator& b) { return a.m_index - b.m_index; }

  friend view_iterator on_device(const view_iterator& it, call& device, use how) {
    if (how.count != 0) algo::require_device_reach<View>(device, it.m_view);
    return it;
  }

private:
  mutable View m_view; // not every view can be walked when const
  std::ptrdiff_t m_index = 0;
};

/// The iterator that stands for the beginning of `range` under this policy.
template <class Side, class R> auto start(const policy<Side>&, R& range) {
  using view = std::remove_const_t<R>;
  if constexpr (is_device<Side> && !is_transparent<std::ranges::iterator_t<R>> && algo::is_self_contained<view>())
    return view_iterator<view>(range);
  else
    return std::ranges::begin(range);
}

/// The first `count` elements of a range, as the algorithms on iterators take them.
template <class It> struct sequence {
  It first;
  It last;
  std::size_t count;

  [[nodiscard]] It at(std::size_t index) const { return algo::advanced(first, index); }
  [[nodiscard]] std::size_t index_of(const It& position) const { return static_cast<std::size_t>(position - first); }
};

template <class Side, class R> auto whole(const policy<Side>& exec, R& range, std::size_t most = SIZE_MAX) {
  const auto first = algo::start(exec, range);
  const std::size_t count = std::min(most, algo::size_or_most(range));
  return sequence<std::remove_const_t<decltype(first)>>{first, algo::advanced(first, count), count};
}

/// The range's own iterator to its element `index`.
template <class R> std::ranges::iterator_t<R&> own(R& range, std::size_t index) {
  return algo::advanced(std::ranges::begin(range), index);
}

/// What an algorithm returns for a place in a range that it was given as `R&&`.
template <class R> using place_in = std::ranges::borrowed_iterator_t<R>;

/// `count` elements from `index` on, or as many as there are.
template <class R>
std::ranges::subrange<std::ranges::iterator_t<R&>> part(R& range, std::size_t index, std::size_t count) {
  return {algo::own(range, index), algo::own(range, index + std::min(count, algo::size_or_most(range) - index))};
}

template <class R1, class R2> std::size_t shortest(R1& range1, R2& range2) {
  return std::min(algo::size_or_most(range1), algo::size_or_most(range2));
}

template <class R> std::size_t index_in(R& range, const std::ranges::iterator_t<R&>& position) {
  return static_cast<std::size_t>(position - std::ranges::begin(range));
}

template <class R, class Projection>
using projected_value = std::remove_cvref_t<std::invoke_result_t<Projection&, std::ranges::range_value_t<R>&>>;

/// One function object for several forms of an algorithm.
template <class... Forms> struct overloads : Forms... {
  using Forms::operator()...;
};
template <class... Forms> overloads(Forms...) -> overloads<Forms...>;

} // namespace falx::detail::algo
