// The operators that all of Falx's random-access iterators share, and access to any iterator by index.
#pragma once

#include <falx/core/config.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>

namespace falx::detail::algo {

/// `Derived` supplies `operator[]`, `operator+=`, and the difference of two iterators.
template <class Derived, class Value, class Reference, class Difference = std::ptrdiff_t> class iterator_facade {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Value;
  using reference = Reference;
  using difference_type = Difference;
  using pointer = std::conditional_t<std::is_lvalue_reference_v<Reference>, std::add_pointer_t<Reference>, void>;

  constexpr Reference operator*() const { return static_cast<const Derived&>(*this)[0]; }
  constexpr pointer operator->() const
    requires std::is_lvalue_reference_v<Reference>
  {
    return std::addressof(**this);
  }

  constexpr Derived& operator-=(Difference n) { return self() += -n; }
  constexpr Derived& operator++() { return self() += 1; }
  constexpr Derived& operator--() { return self() += -1; }
  constexpr Derived operator++(int) { return step(1); }
  constexpr Derived operator--(int) { return step(-1); }

  friend constexpr Derived operator+(Derived it, Difference n) {
    it += n;
    return it;
  }
  friend constexpr Derived operator+(Difference n, const Derived& it) { return it + n; }
  friend constexpr Derived operator-(const Derived& it, Difference n) { return it + -n; }
  friend constexpr bool operator==(const Derived& a, const Derived& b) { return a - b == 0; }
  friend constexpr std::strong_ordering operator<=>(const Derived& a, const Derived& b) { return a - b <=> 0; }

private:
  constexpr Derived& self() { return static_cast<Derived&>(*this); }
  constexpr Derived step(Difference n) {
    Derived before = self();
    self() += n;
    return before;
  }
};

template <class It> struct value_type_of : std::type_identity<void> {};
template <class It>
  requires requires { typename std::iter_value_t<It>; }
struct value_type_of<It> : std::remove_cv<std::iter_value_t<It>> {};

/// void for an iterator that only takes output.
template <class It> using value_of = typename value_type_of<It>::type;
template <class It> using difference_of = std::iter_difference_t<It>;
template <class It> using reference_of = decltype(*std::declval<It&>());

template <class Derived, class... Rest> void as_facade(const iterator_facade<Derived, Rest...>&);

template <class It>
concept BuiltOnFacade = requires(const It& it) { algo::as_facade(it); };

/// In the sense of C++17 or of C++20.
template <class It>
concept RandomAccess =
    std::derived_from<typename std::iterator_traits<It>::iterator_category, std::random_access_iterator_tag> ||
    std::random_access_iterator<It>;

/// `first[index]`, except where that may be a proxy of another type than `*first`.
template <class It, std::integral Index>
FALX_DETAIL_INLINE constexpr reference_of<It> at(const It& first, Index index) {
  if constexpr (std::is_pointer_v<It> || BuiltOnFacade<It>)
    return first[static_cast<std::ptrdiff_t>(index)];
  else
    return *(first + static_cast<difference_of<It>>(index));
}

/// The iterator `count` elements on, whatever its category.
template <class It> constexpr It advanced(It first, std::size_t count) {
  if constexpr (RandomAccess<It>) {
    return first + static_cast<difference_of<It>>(count);
  } else {
    for (; count != 0; --count) ++first;
    return first;
  }
}

template <class T, template <class...> class Template> inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

} // namespace falx::detail::algo

namespace oneapi::dpl {
namespace falx_detail = ::falx::detail::algo;
} // namespace oneapi::dpl

namespace dpl = oneapi::dpl;
