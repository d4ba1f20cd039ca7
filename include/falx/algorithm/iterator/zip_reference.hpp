// What a zip_iterator refers to.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// A tuple of references that can be assigned and swapped as a temporary, which std::tuple allows only from C++23 on.
template <class... References> class zip_reference : public std::tuple<References...> {
  using base = std::tuple<References...>;
  using indices = std::index_sequence_for<References...>;

public:
  constexpr explicit zip_reference(std::in_place_t, References... parts) : base(std::forward<References>(parts)...) {}
  zip_reference(const zip_reference&) = default;
  zip_reference(zip_reference&&) noexcept(std::is_nothrow_move_constructible_v<base>) = default;

  template <class... U>
    requires(std::convertible_to<U&, References> && ...)
  constexpr zip_reference(std::tuple<U...>& other) : zip_reference(indices{}, other) {}
  template <class... U>
    requires(std::convertible_to<const U&, References> && ...)
  constexpr zip_reference(const std::tuple<U...>& other) : zip_reference(indices{}, other) {}
  template <class... U>
    requires(std::convertible_to<U &&, References> && ...)
  constexpr zip_reference(std::tuple<U...>&& other) : zip_reference(indices{}, std::move(other)) {}

  constexpr const zip_reference& operator=(const zip_reference& other) const { return assign(indices{}, other); }
  template <class... U> constexpr const zip_reference& operator=(const std::tuple<U...>& other) const {
    return assign(indices{}, other);
  }
  template <class... U> constexpr const zip_reference& operator=(std::tuple<U...>&& other) const {
    return assign(indices{}, std::move(other));
  }

  friend constexpr void swap(zip_reference a, zip_reference b) { a.swap_parts(indices{}, b); }

private:
  template <std::size_t... I, class Tuple>
  constexpr zip_reference(std::index_sequence<I...>, Tuple&& other)
      : base(std::get<I>(std::forward<Tuple>(other))...) {}

  template <std::size_t... I, class Tuple>
  constexpr const zip_reference& assign(std::index_sequence<I...>, Tuple&& other) const {
    (static_cast<void>(std::get<I>(*this) = std::get<I>(std::forward<Tuple>(other))), ...);
    return *this;
  }

  template <std::size_t... I> constexpr void swap_parts(std::index_sequence<I...>, zip_reference& other) {
    using std::swap;
    (swap(std::get<I>(*this), std::get<I>(other)), ...);
  }
};

template <class Reference> struct moved_type {
  using type = std::conditional_t<std::is_reference_v<Reference>, std::remove_reference_t<Reference>&&, Reference>;
};

template <class... References> struct moved_type<zip_reference<References...>> {
  using type = zip_reference<typename moved_type<References>::type...>;
};

template <class Reference> using moved = typename moved_type<Reference>::type;

/// std::move() for the result of dereferencing an iterator, which may be a value or a tuple of references.
template <class Reference> constexpr moved<Reference> move_element(std::remove_reference_t<Reference>& element) {
  if constexpr (is_instance<Reference, zip_reference>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return moved<Reference>(std::in_place,
                              algo::move_element<std::tuple_element_t<I, Reference>>(std::get<I>(element))...);
    }(std::make_index_sequence<std::tuple_size_v<Reference>>{});
  } else {
    return std::move(element);
  }
}

template <class It, class Index> constexpr moved<reference_of<It>> move_at(const It& first, Index index) {
  auto&& element = algo::at(first, index);
  return algo::move_element<reference_of<It>>(element);
}

template <template <class> class Qualify1, template <class> class Qualify2, class Tuple1, class Tuple2>
struct common_zip_reference {};

template <template <class> class Qualify1, template <class> class Qualify2, class... T, class... U>
  requires requires { typename zip_reference<std::common_reference_t<Qualify1<T>, Qualify2<U>>...>; }
struct common_zip_reference<Qualify1, Qualify2, std::tuple<T...>, std::tuple<U...>> {
  using type = zip_reference<std::common_reference_t<Qualify1<T>, Qualify2<U>>...>;
};

} // namespace falx::detail::algo

template <class... R>
struct std::tuple_size<falx::detail::algo::zip_reference<R...>> : std::tuple_size<std::tuple<R...>> {};

template <std::size_t I, class... R>
struct std::tuple_element<I, falx::detail::algo::zip_reference<R...>> : std::tuple_element<I, std::tuple<R...>> {};

template <class... T, class... U, template <class> class Q1, template <class> class Q2>
struct std::basic_common_reference<falx::detail::algo::zip_reference<T...>, std::tuple<U...>, Q1, Q2>
    : falx::detail::algo::common_zip_reference<Q1, Q2, std::tuple<T...>, std::tuple<U...>> {};

template <class... T, class... U, template <class> class Q1, template <class> class Q2>
struct std::basic_common_reference<std::tuple<T...>, falx::detail::algo::zip_reference<U...>, Q1, Q2>
    : falx::detail::algo::common_zip_reference<Q1, Q2, std::tuple<T...>, std::tuple<U...>> {};

template <class... T, class... U, template <class> class Q1, template <class> class Q2>
struct std::basic_common_reference<falx::detail::algo::zip_reference<T...>, falx::detail::algo::zip_reference<U...>, Q1,
                                   Q2>
    : falx::detail::algo::common_zip_reference<Q1, Q2, std::tuple<T...>, std::tuple<U...>> {};
