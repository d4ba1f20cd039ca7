// dpl::transform_iterator and dpl::permutation_iterator
#pragma once

#include <falx/algorithm/iterator/accessible.hpp>
#include <falx/algorithm/iterator/assignable.hpp>
#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/api.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

template <class It, class F> using transformed = std::invoke_result_t<const F&, reference_of<It>>;

/// An rvalue reference into an element that was made on the fly would dangle.
template <class It, class F>
using transform_reference =
    std::conditional_t<std::is_rvalue_reference_v<transformed<It, F>> && !std::is_reference_v<reference_of<It>>,
                       std::remove_cvref_t<transformed<It, F>>, transformed<It, F>>;

template <class Map>
concept IndexFunction = std::invocable<Map&, std::ptrdiff_t>;

template <class Map>
concept IndexIterator = !IndexFunction<Map> && requires(Map map) {
  map - map;
  typename std::iter_value_t<Map>;
};

/// A function whose call operator is not const is called on a copy, since many threads share the iterator.
template <IndexFunction Map> constexpr std::ptrdiff_t mapped_index(const Map& map, std::ptrdiff_t index) {
  if constexpr (std::invocable<const Map&, std::ptrdiff_t>) {
    return static_cast<std::ptrdiff_t>(map(std::ptrdiff_t{index}));
  } else {
    Map copy = map;
    return static_cast<std::ptrdiff_t>(copy(std::ptrdiff_t{index}));
  }
}

} // namespace falx::detail::algo

namespace oneapi::dpl {

template <class Iterator, class UnaryFunction>
class transform_iterator
    : public falx_detail::iterator_facade<transform_iterator<Iterator, UnaryFunction>,
                                          std::remove_cvref_t<falx_detail::transformed<Iterator, UnaryFunction>>,
                                          falx_detail::transform_reference<Iterator, UnaryFunction>,
                                          falx_detail::difference_of<Iterator>> {
public:
  using difference_type = falx_detail::difference_of<Iterator>;

  transform_iterator() = default;
  constexpr explicit transform_iterator(Iterator base) : m_base(std::move(base)), m_function() {}
  constexpr transform_iterator(Iterator base, UnaryFunction function)
      : m_base(std::move(base)), m_function(std::move(function)) {}

  constexpr Iterator base() const { return m_base; }
  constexpr UnaryFunction functor() const { return m_function.value; }

  constexpr falx_detail::transform_reference<Iterator, UnaryFunction> operator[](difference_type n) const {
    return std::invoke(m_function.value, falx_detail::at(m_base, n));
  }
  constexpr transform_iterator& operator+=(difference_type n) {
    m_base += n;
    return *this;
  }
  friend constexpr difference_type operator-(const transform_iterator& a, const transform_iterator& b) {
    return a.m_base - b.m_base;
  }
  friend is_indirectly_device_accessible<Iterator> is_onedpl_indirectly_device_accessible(transform_iterator) {
    return {};
  }

private:
  Iterator m_base{};
  falx_detail::assignable<UnaryFunction> m_function;
};

template <class Iterator, class UnaryFunction>
constexpr transform_iterator<Iterator, UnaryFunction> make_transform_iterator(Iterator base, UnaryFunction function) {
  return {std::move(base), std::move(function)};
}

/// Its element i is `source[map[i]]`, or `source[map(i)]` if the map is a function.
template <class SourceIterator, class IndexMap>
class permutation_iterator
    : public falx_detail::iterator_facade<
          permutation_iterator<SourceIterator, IndexMap>, falx_detail::value_of<SourceIterator>,
          falx_detail::reference_of<SourceIterator>, falx_detail::difference_of<SourceIterator>> {
  static constexpr bool maps_by_call = !falx_detail::IndexIterator<IndexMap>;

public:
  using difference_type = falx_detail::difference_of<SourceIterator>;

  permutation_iterator() = default;
  constexpr permutation_iterator(const SourceIterator& source, const IndexMap& map, std::size_t index = 0)
      : m_source(source), m_map(map) {
    // Here and not in the class, which an error would leave without members, and so cause many more.
    static_assert(!maps_by_call || falx_detail::IndexFunction<IndexMap>,
                  "the map of a permutation_iterator must be an iterator over indices, or a function of one index");
    *this += static_cast<difference_type>(index);
  }

  constexpr SourceIterator base() const { return m_source; }

  /// The function, or the iterator at the current position.
  constexpr IndexMap map() const { return m_map.value; }

  constexpr falx_detail::reference_of<SourceIterator> operator[](difference_type n) const {
    std::ptrdiff_t index = 0;
    if constexpr (!maps_by_call)
      index = static_cast<std::ptrdiff_t>(falx_detail::at(m_map.value, n));
    else if constexpr (falx_detail::IndexFunction<IndexMap>)
      index = falx_detail::mapped_index(m_map.value, m_index + n);
    return falx_detail::at(m_source, index);
  }
  constexpr permutation_iterator& operator+=(difference_type n) {
    if constexpr (maps_by_call)
      m_index += n;
    else
      m_map.value += n;
    return *this;
  }
  friend constexpr difference_type operator-(const permutation_iterator& a, const permutation_iterator& b) {
    if constexpr (maps_by_call)
      return a.m_index - b.m_index;
    else
      return a.m_map.value - b.m_map.value;
  }
  friend std::bool_constant<is_indirectly_device_accessible_v<SourceIterator> &&
                            (maps_by_call || is_indirectly_device_accessible_v<IndexMap>)>
  is_onedpl_indirectly_device_accessible(permutation_iterator) {
    return {};
  }

private:
  SourceIterator m_source{};
  falx_detail::assignable<IndexMap> m_map;
  difference_type m_index = 0;
};

template <class SourceIterator, class IndexMap>
constexpr permutation_iterator<SourceIterator, IndexMap> make_permutation_iterator(SourceIterator source, IndexMap map,
                                                                                   std::size_t index = 0) {
  return {source, map, index};
}

} // namespace oneapi::dpl

namespace falx::detail::algo {

/// The permutation that `it` makes, of `source`. A map that is an iterator is replaced by `convert(map)`.
template <class Old, class Map, class Source, class Convert>
auto permutation_like(const dpl::permutation_iterator<Old, Map>& it, const Source& source, const Convert& convert) {
  if constexpr (IndexIterator<Map>)
    return dpl::make_permutation_iterator(source, convert(it.map()));
  else
    return dpl::make_permutation_iterator(source, it.map()) +
           (it - dpl::make_permutation_iterator(it.base(), it.map()));
}

} // namespace falx::detail::algo

template <class Iterator, class F>
struct sycl::is_device_copyable<oneapi::dpl::transform_iterator<Iterator, F>> : sycl::is_device_copyable<Iterator> {};

template <class Source, class Map>
struct sycl::is_device_copyable<oneapi::dpl::permutation_iterator<Source, Map>>
    : std::conjunction<sycl::is_device_copyable<Source>, sycl::is_device_copyable<Map>> {};
