// SYCL's kernel attributes, for a compiler without Falx's front-end plugin. They are ignored, but for a sub-group size
// other than 32: that would change results, so it is an error. These lines act on the rest of the file.
#pragma once

#ifdef FALX_DETAIL_FRONTEND

// Any lasting pragma will do. Without one, clang reports to every caller of std::stable_sort that libstdc++ 12 uses a
// function which it deprecates itself.
#pragma clang diagnostic ignored "-Wc++98-compat"

#else

#include <falx/core/config.hpp>

#include <cstddef>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#else
#pragma GCC diagnostic ignored "-Wattributes"
#endif

namespace falx::detail {

template <std::size_t Size> struct required_sub_group_size {
  static_assert(Size == sub_group_size, "reqd_sub_group_size: with this compiler, sub-groups have 32 work-items unless "
                                        "the kernel has the property sub_group_size. Use that, or clang 22");

  static constexpr bool differs = false;
  template <int> static constexpr int must_not_depend_on_a_template_parameter = 16;
};

} // namespace falx::detail

// The check rides on an attribute that the compiler does know, and that has no effect.
#if __has_cpp_attribute(clang::nonblocking)
// It follows template parameters, but must stand after the parameter list.
#define FALX_DETAIL_CHECK_SIZE(...) , clang::nonblocking(falx::detail::required_sub_group_size<(__VA_ARGS__)>::differs)
#else
// A lambda in a template loses this one, so the expression is a syntax error if the size depends on the template.
#define FALX_DETAIL_CHECK_SIZE(...)                                                                                    \
  , gnu::aligned(falx::detail::required_sub_group_size<(__VA_ARGS__)>::must_not_depend_on_a_template_parameter<int{}>)
#endif

// The literal 32 needs no check, and so may stand anywhere. A size that starts with a parenthesis cannot be pasted.
#define FALX_DETAIL_SECOND(FIRST, SECOND, ...) SECOND
#define FALX_DETAIL_CHOOSE(...) FALX_DETAIL_SECOND(__VA_ARGS__, )
#define FALX_DETAIL_NO_CHECK(...)
#define FALX_DETAIL_SIZE_32() , FALX_DETAIL_NO_CHECK
#define FALX_DETAIL_CHECK_UNLESS_32(SIZE) FALX_DETAIL_CHOOSE(FALX_DETAIL_SIZE_##SIZE(), FALX_DETAIL_CHECK_SIZE)(SIZE)
#define FALX_DETAIL_PARENTHESISED(...) , FALX_DETAIL_CHECK_SIZE,

#define reqd_sub_group_size(SIZE)                                                                                      \
  reqd_sub_group_size FALX_DETAIL_CHOOSE(FALX_DETAIL_PARENTHESISED SIZE, FALX_DETAIL_CHECK_UNLESS_32)(SIZE)
#define intel_reqd_sub_group_size(SIZE) reqd_sub_group_size(SIZE)

#endif
