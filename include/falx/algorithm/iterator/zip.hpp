// dpl::zip_iterator
#pragma once

#include <falx/algorithm/iterator/accessible.hpp>
#include <falx/algorithm/iterator/facade.hpp>
#include <falx/algorithm/iterator/zip_reference.hpp>
#include <falx/api/api.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace oneapi::dpl {

template <class... Iterators>
class zip_iterator
    : public falx_detail::iterator_facade<zip_iterator<Iterators...>, std::tuple<falx_detail::value_of<Iterators>...>,
                                          falx_detail::zip_reference<falx_detail::reference_of<Iterators>...>> {
  static_assert(sizeof...(Iterators) > 0 && (falx_detail::RandomAccess<Iterators> && ...),
                "zip_iterator needs one or more random-access iterators");
  using indices = std::index_sequence_for<Iterators...>;

public:
  using reference = falx_detail::zip_reference<falx_detail::reference_of<Iterators>...>;

  zip_iterator() = default;
  constexpr explicit zip_iterator(Iterators... parts) : m_parts(std::move(parts)...) {}
  constexpr explicit zip_iterator(std::tuple<Iterators...> parts) : m_parts(std::move(parts)) {}

  constexpr std::tuple<Iterators...> base() const { return m_parts; }

  constexpr reference operator[](std::ptrdiff_t n) const { return element(indices{}, n); }
  constexpr zip_iterator& operator+=(std::ptrdiff_t n) {
    advance(indices{}, n);
    return *this;
  }
  friend constexpr std::ptrdiff_t operator-(const zip_iterator& a, const zip_iterator& b) {
    return static_cast<std::ptrdiff_t>(std::get<0>(a.m_parts) - std::get<0>(b.m_parts));
  }
  friend constexpr falx_detail::moved<reference> iter_move(const zip_iterator& it) {
    return falx_detail::move_at(it, 0);
  }
  friend std::conjunction<is_indirectly_device_accessible<Iterators>...>
  is_onedpl_indirectly_device_accessible(zip_iterator) {
    return {};
  }

private:
  template <std::size_t... I> constexpr reference element(std::index_sequence<I...>, std::ptrdiff_t n) const {
    return reference(std::in_place, falx_detail::at(std::get<I>(m_parts), n)...);
  }
  template <std::size_t... I> constexpr void advance(std::index_sequence<I...>, std::ptrdiff_t n) {
    (static_cast<void>(std::get<I>(m_parts) += n), ...);
  }

  std::tuple<Iterators...> m_parts;
};

template <class... Iterators> constexpr zip_iterator<Iterators...> make_zip_iterator(Iterators... parts) {
  return zip_iterator<Iterators...>(std::move(parts)...);
}

template <class... Iterators> constexpr zip_iterator<Iterators...> make_zip_iterator(std::tuple<Iterators...> parts) {
  return zip_iterator<Iterators...>(std::move(parts));
}

} // namespace oneapi::dpl

template <class... Iterators>
struct sycl::is_device_copyable<oneapi::dpl::zip_iterator<Iterators...>>
    : std::conjunction<sycl::is_device_copyable<Iterators>...> {};
