// What the iterators of std::views hold and do not show. This is all that rests on the layout of a standard library;
// where a check fails, the concepts here are false, and the iterator is treated like any that nothing is known of.
#pragma once

#include <falx/algorithm/iterator/accessible.hpp>
#include <falx/algorithm/iterator/facade.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <ranges>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail::algo::std_view {

/// Whether `It` is the iterator of the view whose spelling starts with `start`.
template <class It> constexpr bool iterates(std::string_view start) {
  if constexpr (std::is_class_v<It> && RandomAccess<It>)
    return spelled_with<It>(start) && spelled_with<It>(">::_Iterator<");
  else
    return false;
}

// No template can deduce the class that another is nested in. But a constructor of the iterator names it. Overload
// resolution shows that parameter's type to `argument`, which defines a friend function that returns it.

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class It> struct question {
  friend auto answer(question);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class It, class Parameter> struct reply {
  friend auto answer(question<It>) { return std::type_identity<Parameter>{}; }
};

template <class T> inline constexpr bool is_tuple = is_instance<T, std::tuple> || is_instance<T, std::pair>;

template <class It> struct argument {
  template <class View, std::size_t = sizeof(reply<It, std::remove_const_t<View>>)> operator View*() const;
};

template <class It> struct tuple_argument {
  template <class Parts, std::enable_if_t<is_tuple<Parts>, int> = 0, std::size_t = sizeof(reply<It, Parts>)>
  operator Parts() const;
};

/// Whether the constructor is public does not matter: access is checked after overload resolution.
template <class It, class... Arguments>
concept Answered = (std::is_constructible_v<It, Arguments...> || true) && requires { answer(question<It>{}); };

template <class It> using answer_of = typename decltype(answer(question<It>{}))::type;

template <class It> using base_of = std::remove_cvref_t<decltype(std::declval<const It&>().base())>;

template <class Mirror, class T>
concept Mirrors = sizeof(Mirror) == sizeof(T) && alignof(Mirror) == alignof(T);

template <class Mirror, class T> const Mirror& mirrored(const T& object) {
  return *reinterpret_cast<const Mirror*>(std::addressof(object));
}

template <class View> struct transform_mirror;

template <class It> struct transform_iterator_mirror {
  base_of<It> current;
  const answer_of<It>* view;
};

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE <= 15
template <class Base, class F>
struct transform_mirror<std::ranges::transform_view<Base, F>>
    : std::ranges::view_interface<std::ranges::transform_view<Base, F>> {
  Base base;
  [[no_unique_address]] std::ranges::__detail::__box<F> function;
};

/// Sizes cannot tell the order of two members, but base() shows where one of them is.
inline constexpr bool has_known_layout = [] {
  const int numbers[1]{};
  const auto view = std::ranges::transform_view(std::ranges::subrange(numbers), std::identity{});
  const auto it = view.begin();
  return static_cast<const void*>(&it.base()) == static_cast<const void*>(&it);
}();
#else
inline constexpr bool has_known_layout = false;
#endif

template <class It>
concept TransformIterator =
    has_known_layout && iterates<It>("= std::ranges::transform_view<") && Answered<It, argument<It>, base_of<It>> &&
    Mirrors<transform_iterator_mirror<It>, It> && Mirrors<transform_mirror<answer_of<It>>, answer_of<It>> &&
    std::copy_constructible<decltype(transform_mirror<answer_of<It>>::function)>;

/// The function of the view that `it` points to.
template <TransformIterator It> const auto& function_of(const It& it) {
  using view_type = answer_of<It>;
  const view_type* view = nullptr;
  // The mirrors only give addresses: a load through one would break the rules of aliasing.
  __builtin_memcpy(static_cast<void*>(&view), &mirrored<transform_iterator_mirror<It>>(it).view, sizeof(void*));
  return **std::launder(std::addressof(mirrored<transform_mirror<view_type>>(*view).function));
}

/// That of C++23's std::views::zip, whose one member is a tuple or a pair of iterators.
template <class It>
concept ZipIterator = has_known_layout && iterates<It>("= std::ranges::zip_view<") &&
                      Answered<It, tuple_argument<It>> && Mirrors<answer_of<It>, It>;

template <ZipIterator It> const auto& parts_of(const It& it) { return *std::launder(&mirrored<answer_of<It>>(it)); }

template <class It>
concept ElementsIterator = iterates<It>("= std::ranges::elements_view<");

/// The N of "elements_view<Base, N>::_Iterator<Const>", where a compiler may give N a suffix.
template <ElementsIterator It> constexpr std::size_t element_index() {
  std::string_view text = signature_of<It>();
  text = text.substr(0, text.rfind(">::_Iterator<"));
  std::size_t index = 0;
  for (const char digit : text.substr(text.rfind(' ') + 1))
    if (digit >= '0' && digit <= '9') index = (10 * index) + static_cast<std::size_t>(digit - '0');
  return index;
}

} // namespace falx::detail::algo::std_view
