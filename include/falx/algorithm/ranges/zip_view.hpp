// falx::views::zip, which stands in for std::views::zip before C++23.
#pragma once

#include <falx/algorithm/iterator/zip.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

namespace falx::detail::algo {

template <class R>
concept Endless = std::same_as<std::ranges::sentinel_t<R>, std::unreachable_sentinel_t>;

/// The length of a range, where one that does not know its length has no end.
template <class R> constexpr std::size_t size_or_most([[maybe_unused]] R& range) {
  if constexpr (std::ranges::sized_range<R>)
    return static_cast<std::size_t>(std::ranges::size(range));
  else
    return SIZE_MAX;
}

/// A container is held as a span of its elements, which a kernel can follow, and not by its own address.
template <std::ranges::viewable_range R> constexpr auto as_view(R&& range) {
  if constexpr (std::ranges::contiguous_range<R> && std::is_lvalue_reference_v<R> &&
                !std::ranges::view<std::remove_cvref_t<R>>)
    return std::span(std::ranges::data(range), std::ranges::size(range));
  else
    return std::views::all(std::forward<R>(range));
}

} // namespace falx::detail::algo

namespace falx {

/// Tuples of the elements of its views, as many as the shortest has.
template <std::ranges::view... Views>
  requires((std::ranges::random_access_range<const Views> && ...) && (std::ranges::sized_range<const Views> || ...) &&
           ((std::ranges::sized_range<const Views> || detail::algo::Endless<const Views>) && ...))
class zip_view : public std::ranges::view_interface<zip_view<Views...>> {
public:
  zip_view() = default;
  constexpr explicit zip_view(Views... views) : m_views(std::move(views)...) {}

  constexpr auto begin() const {
    return std::apply(
        [](const Views&... view) {
          return dpl::zip_iterator<std::ranges::iterator_t<const Views>...>(std::ranges::begin(view)...);
        },
        m_views);
  }
  constexpr auto end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }
  constexpr std::size_t size() const {
    return std::apply([](const Views&... view) { return std::min({detail::algo::size_or_most(view)...}); }, m_views);
  }

  friend constexpr const std::tuple<Views...>& zipped_views(const zip_view& zip) { return zip.m_views; }

private:
  std::tuple<Views...> m_views;
};

template <class... Ranges> zip_view(Ranges&&...) -> zip_view<std::views::all_t<Ranges>...>;

namespace views {
inline constexpr auto zip = []<std::ranges::viewable_range... Ranges>(Ranges&&... ranges) {
  return zip_view<decltype(detail::algo::as_view(std::declval<Ranges>()))...>(
      detail::algo::as_view(std::forward<Ranges>(ranges))...);
};
} // namespace views

} // namespace falx

namespace oneapi::dpl::experimental::ranges {
using falx::zip_view;
namespace views {
using falx::views::zip;
} // namespace views
} // namespace oneapi::dpl::experimental::ranges

template <class... Views>
struct sycl::is_device_copyable<falx::zip_view<Views...>> : std::conjunction<sycl::is_device_copyable<Views>...> {};

template <class... Views>
inline constexpr bool std::ranges::enable_borrowed_range<falx::zip_view<Views...>> =
    (std::ranges::enable_borrowed_range<Views> && ...);
