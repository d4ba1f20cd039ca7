// The algorithms of dpl::experimental::ranges. They take views and buffers, and give indices in place of iterators.
#pragma once

#include <falx/algorithm/experimental/views.hpp>
#include <falx/algorithm/ops/extrema.hpp>
#include <falx/algorithm/ops/filter.hpp>
#include <falx/algorithm/ops/find.hpp>
#include <falx/algorithm/ops/merge.hpp>
#include <falx/algorithm/ops/reduce.hpp>
#include <falx/algorithm/ops/reorder.hpp>
#include <falx/algorithm/ops/scan.hpp>
#include <falx/algorithm/ops/segments.hpp>
#include <falx/algorithm/ops/sort.hpp>
#include <falx/algorithm/ops/transform.hpp>
#include <falx/algorithm/ranges/view_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail::algo::indexed {

template <class T> inline constexpr bool is_buffer = false;
template <class T, class Allocator> inline constexpr bool is_buffer<sycl::buffer<T, 1, Allocator>> = true;

/// Any other argument is a value or a function.
template <class T>
concept Viewed = std::ranges::view<T> || is_buffer<T>;

template <class T> auto view_or_value(const T& argument) {
  if constexpr (Viewed<T> && !std::ranges::view<T>)
    return dpl::experimental::ranges::views::all(argument);
  else
    return argument;
}

/// What an algorithm on iterators takes for its ranges.
enum class takes : std::uint8_t {
  one,          ///< both ends of the first, and the beginnings of the others
  one_for_each, ///< the same, and it stops at the end of the shortest
  two           ///< both ends of the first two
};

/// Calls `Algorithm`. An iterator that it returns is one of its last output, or without an output, of its first range.
template <takes Takes, class Algorithm> struct form {
  template <Viewed First, class... Rest>
  auto operator()(const policy<device_side>& exec, const First& first, const Rest&... rest) const {
    return call(exec, std::index_sequence_for<First, Rest...>{}, indexed::view_or_value(first),
                indexed::view_or_value(rest)...);
  }

private:
  static constexpr std::size_t inputs = Takes == takes::two ? 2 : 1;

  template <std::size_t... I, class... Arguments>
  static auto call(const policy<device_side>& exec, std::index_sequence<I...>, Arguments... arguments) {
    std::size_t most = SIZE_MAX;
    const auto shorten = [&]<class T>([[maybe_unused]] T& argument) {
      if constexpr (Takes == takes::one_for_each && std::ranges::view<T>)
        most = std::min(most, algo::size_or_most(argument));
    };
    (shorten(arguments), ...);
    const auto expand = [&]<bool IsInput, class T>(std::bool_constant<IsInput>, T& argument) {
      if constexpr (IsInput) {
        const auto all = algo::whole(exec, argument, most);
        return std::make_tuple(all.first, all.last);
      } else if constexpr (std::ranges::view<T>) {
        return std::make_tuple(algo::start(exec, argument));
      } else {
        return std::tuple<T&>(argument);
      }
    };
    const auto run = [&] {
      return std::apply([&](const auto&... all) { return Algorithm{}(exec, all...); },
                        std::tuple_cat(expand(std::bool_constant<(I < inputs)>{}, arguments)...));
    };

    constexpr std::size_t origin = std::max({(I >= inputs && std::ranges::view<Arguments> ? I : 0)...});
    const auto start = algo::start(exec, std::get<origin>(std::tie(arguments...)));
    using place = std::remove_const_t<decltype(start)>;
    using result = decltype(run());
    const auto index = [&](const place& it) { return static_cast<std::ptrdiff_t>(it - start); };
    if constexpr (std::is_same_v<result, place>) {
      return index(run());
    } else if constexpr (origin == 0 && std::is_same_v<result, std::pair<place, place>>) {
      const result both = run();
      return std::pair(index(both.first), index(both.second));
    } else {
      return run();
    }
  }
};

template <bool Stable>
inline constexpr auto sort =
    []<class Compare = std::less<>, class Projection = std::identity>(const auto& exec, auto first, auto last,
                                                                      Compare compare = {}, Projection project = {}) {
      auto less = algo::projected(exec, compare, project, project);
      algo::sort_sequence<Stable>(exec, Stable ? "stable_sort" : "sort", first, last, less);
    };

inline constexpr auto reduce_by_segment = [](const auto&... all) { return dpl::reduce_by_segment(all...).second; };

inline constexpr auto rotate_copy = [](const auto& exec, auto first, auto last, std::size_t shift, auto result) {
  return dpl::rotate_copy(exec, first, algo::advanced(first, shift), last, result);
};

} // namespace falx::detail::algo::indexed

namespace oneapi::dpl::experimental::ranges {

// The algorithm is a class and not a lambda, so that the object has one type in all files.
#define FALX_DETAIL_FORM(name, kind, ...)                                                                              \
  namespace falx_forms {                                                                                               \
  struct name##_form {                                                                                                 \
    auto operator()(const auto&... all) const { return __VA_ARGS__(all...); }                                          \
  };                                                                                                                   \
  }                                                                                                                    \
  inline constexpr falx_detail::indexed::form<falx_detail::indexed::takes::kind, falx_forms::name##_form> name;
#define FALX_DETAIL_ONE(name) FALX_DETAIL_FORM(name, one, dpl::name)
#define FALX_DETAIL_EACH(name) FALX_DETAIL_FORM(name, one_for_each, dpl::name)
#define FALX_DETAIL_TWO(name) FALX_DETAIL_FORM(name, two, dpl::name)
// clang-format off
FALX_DETAIL_ONE(adjacent_find) FALX_DETAIL_ONE(all_of) FALX_DETAIL_ONE(any_of) FALX_DETAIL_ONE(copy_if)
FALX_DETAIL_ONE(count) FALX_DETAIL_ONE(count_if) FALX_DETAIL_ONE(find) FALX_DETAIL_ONE(find_if)
FALX_DETAIL_ONE(find_if_not) FALX_DETAIL_ONE(for_each) FALX_DETAIL_ONE(is_sorted) FALX_DETAIL_ONE(is_sorted_until)
FALX_DETAIL_ONE(max_element) FALX_DETAIL_ONE(min_element) FALX_DETAIL_ONE(minmax_element) FALX_DETAIL_ONE(none_of)
FALX_DETAIL_ONE(reduce) FALX_DETAIL_ONE(remove_copy) FALX_DETAIL_ONE(remove_copy_if)
FALX_DETAIL_ONE(remove_if) FALX_DETAIL_ONE(replace) FALX_DETAIL_ONE(replace_if) FALX_DETAIL_ONE(reverse)
FALX_DETAIL_ONE(reverse_copy) FALX_DETAIL_ONE(search_n) FALX_DETAIL_ONE(unique) FALX_DETAIL_ONE(unique_copy)
FALX_DETAIL_EACH(copy) FALX_DETAIL_EACH(exclusive_scan) FALX_DETAIL_EACH(inclusive_scan) FALX_DETAIL_EACH(move)
FALX_DETAIL_EACH(replace_copy) FALX_DETAIL_EACH(replace_copy_if) FALX_DETAIL_EACH(swap_ranges)
FALX_DETAIL_EACH(transform) FALX_DETAIL_EACH(transform_exclusive_scan) FALX_DETAIL_EACH(transform_inclusive_scan)
FALX_DETAIL_EACH(transform_reduce)
FALX_DETAIL_TWO(equal) FALX_DETAIL_TWO(find_end) FALX_DETAIL_TWO(find_first_of) FALX_DETAIL_TWO(merge)
FALX_DETAIL_TWO(search)
    // clang-format on
    FALX_DETAIL_FORM(reduce_by_segment, one, falx_detail::indexed::reduce_by_segment)
        FALX_DETAIL_FORM(rotate_copy, one, falx_detail::indexed::rotate_copy)
            FALX_DETAIL_FORM(sort, one, falx_detail::indexed::sort<false>)
                FALX_DETAIL_FORM(stable_sort, one, falx_detail::indexed::sort<true>)

    /// A function, since under a using-directive an object would be ambiguous with the remove() of <cstdio>.
    template <class Range, class T>
    auto remove(const falx_detail::policy<falx_detail::device_side>& exec, const Range& range, const T& value) {
  return remove_if(exec, range, falx_detail::equal_to_value(exec, value));
}

#undef FALX_DETAIL_TWO
#undef FALX_DETAIL_EACH
#undef FALX_DETAIL_ONE
#undef FALX_DETAIL_FORM

} // namespace oneapi::dpl::experimental::ranges
