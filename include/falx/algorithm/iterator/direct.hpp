// dpl::direct_iterator
#pragma once

#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/api.hpp>

#include <type_traits>
#include <utility>

namespace oneapi::dpl {

/// Tells the algorithms to copy `Iterator` into their kernels as it is, and to neither check nor move its data.
template <class Iterator>
class direct_iterator
    : public falx_detail::iterator_facade<direct_iterator<Iterator>, falx_detail::value_of<Iterator>,
                                          falx_detail::reference_of<Iterator>, falx_detail::difference_of<Iterator>> {
  static_assert(falx_detail::RandomAccess<Iterator>, "direct_iterator needs a random-access iterator");

public:
  using iterator_type = Iterator;
  using difference_type = falx_detail::difference_of<Iterator>;
  using is_passed_directly = std::true_type;

  direct_iterator() = default;
  constexpr explicit direct_iterator(Iterator base) : m_base(std::move(base)) {}

  constexpr Iterator base() const { return m_base; }

  constexpr falx_detail::reference_of<Iterator> operator[](difference_type n) const {
    return falx_detail::at(m_base, n);
  }
  constexpr direct_iterator& operator+=(difference_type n) {
    m_base += n;
    return *this;
  }
  friend constexpr difference_type operator-(const direct_iterator& a, const direct_iterator& b) {
    return a.m_base - b.m_base;
  }

private:
  Iterator m_base{};
};

template <class Iterator> constexpr direct_iterator<Iterator> make_direct_iterator(Iterator base) {
  return direct_iterator<Iterator>(std::move(base));
}

} // namespace oneapi::dpl

template <class Iterator> struct sycl::is_device_copyable<oneapi::dpl::direct_iterator<Iterator>> : std::true_type {};
