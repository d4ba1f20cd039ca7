// The views of dpl::experimental::ranges. Most are the standard's, whose iterators the algorithms can take apart.
#pragma once

#include <falx/algorithm/iterator/buffer_position.hpp>
#include <falx/algorithm/iterator/transform.hpp>
#include <falx/algorithm/ranges/zip_view.hpp>
#include <falx/api/api.hpp>

#include <cstddef>
#include <ranges>
#include <type_traits>
#include <utility>

namespace oneapi::dpl::experimental::ranges {

/// Elements of a buffer, for an algorithm with a device policy. `Mode` is only a hint: the algorithm knows its access.
template <class T, sycl::access_mode Mode = sycl::access_mode::read,
          class Allocator = sycl::buffer_allocator<std::remove_const_t<T>>>
class all_view : public std::ranges::view_interface<all_view<T, Mode, Allocator>> {
public:
  all_view() = default;

  /// A `count` of 0 stands for all from `offset` on.
  all_view(const sycl::buffer<T, 1, Allocator>& data, std::size_t offset = 0, std::size_t count = 0)
      : m_first(data, offset, false), m_count(count == 0 ? data.size() - offset : count) {
    if (offset > data.size() || m_count > data.size() - offset)
      falx::detail::fail(
          sycl::errc::invalid,
          "dpl::experimental::ranges::all_view: %zu elements from index %zu do not fit in a buffer of %zu.", count,
          offset, data.size());
  }

  [[nodiscard]] auto begin() const { return m_first; }
  [[nodiscard]] auto end() const { return m_first + static_cast<std::ptrdiff_t>(m_count); }
  [[nodiscard]] std::size_t size() const { return m_count; }

private:
  falx_detail::buffer_position<T, Allocator> m_first;
  std::size_t m_count = 0;
};

/// Starts with element `shift` of its base, and goes on with the first after the last.
template <std::ranges::view Base>
  requires std::ranges::random_access_range<const Base> && std::ranges::sized_range<const Base>
class rotate_view : public std::ranges::view_interface<rotate_view<Base>> {
  struct rotation {
    std::ptrdiff_t shift;
    std::ptrdiff_t size;
    std::ptrdiff_t operator()(std::ptrdiff_t i) const { return i + shift < size ? i + shift : i + shift - size; }
  };

public:
  rotate_view(Base base, std::ptrdiff_t shift) : m_base(std::move(base)), m_shift(shift) {}

  [[nodiscard]] Base base() const { return m_base; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(std::ranges::size(m_base)); }
  [[nodiscard]] auto begin() const {
    const auto count = static_cast<std::ptrdiff_t>(size());
    const std::ptrdiff_t shift = count == 0 ? 0 : ((m_shift % count) + count) % count;
    return dpl::make_permutation_iterator(std::ranges::begin(m_base), rotation{shift, count});
  }
  [[nodiscard]] auto end() const { return begin() + static_cast<std::ptrdiff_t>(size()); }

private:
  Base m_base;
  std::ptrdiff_t m_shift;
};

} // namespace oneapi::dpl::experimental::ranges

namespace falx::detail::algo {

template <sycl::access_mode Mode> struct all_adaptor {
  template <class T, class Allocator>
  auto operator()(const sycl::buffer<T, 1, Allocator>& data, std::size_t offset = 0, std::size_t count = 0) const {
    return dpl::experimental::ranges::all_view<T, Mode, Allocator>(data, offset, count);
  }
  template <std::ranges::viewable_range R> auto operator()(R&& range) const {
    return algo::as_view(std::forward<R>(range));
  }

  template <class R> friend auto operator|(R&& range, all_adaptor all) { return all(std::forward<R>(range)); }
};

struct rotate_adaptor {
  struct closure {
    std::ptrdiff_t shift;

    template <std::ranges::viewable_range R> friend auto operator|(R&& range, closure self) {
      return dpl::experimental::ranges::rotate_view(algo::as_view(std::forward<R>(range)), self.shift);
    }
  };

  closure operator()(std::ptrdiff_t shift) const { return {shift}; }
  template <std::ranges::viewable_range R> auto operator()(R&& range, std::ptrdiff_t shift) const {
    return std::forward<R>(range) | closure{shift};
  }
};

} // namespace falx::detail::algo

namespace oneapi::dpl::experimental::ranges {

using std::ranges::drop_view, std::ranges::iota_view, std::ranges::reverse_view, std::ranges::take_view,
    std::ranges::transform_view;

namespace views {

using std::ranges::subrange;
using std::views::drop, std::views::iota, std::views::reverse, std::views::take, std::views::transform;

inline constexpr falx_detail::all_adaptor<sycl::access_mode::read_write> all;
inline constexpr falx_detail::all_adaptor<sycl::access_mode::read> all_read;
inline constexpr falx_detail::all_adaptor<sycl::access_mode::write> all_write;
inline constexpr falx_detail::rotate_adaptor rotate;

template <class T, class Allocator> auto host_all(sycl::buffer<T, 1, Allocator> data) {
  return sycl::host_accessor(data);
}

template <class F> auto generate(F make, std::size_t count) {
  return iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(count)) |
         transform([make](std::ptrdiff_t) { return make(); });
}

template <class T> auto fill(T value, std::size_t count) {
  return views::generate([value] { return value; }, count);
}

} // namespace views
} // namespace oneapi::dpl::experimental::ranges

template <class T, sycl::access_mode Mode, class Allocator>
inline constexpr bool
    std::ranges::enable_borrowed_range<oneapi::dpl::experimental::ranges::all_view<T, Mode, Allocator>> = true;
