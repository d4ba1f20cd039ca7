// sycl::accessor and sycl::host_accessor
#pragma once

#include <falx/api/memory/buffer_view.hpp>
#include <falx/api/memory/local_accessor.hpp>

namespace sycl {

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder, class Properties>
class accessor : public falx::detail::buffer_view<accessor<T, Dimensions, Mode, Target, IsPlaceholder>, T, Dimensions,
                                                  Mode, Target> {
  using base = falx::detail::buffer_view<accessor, T, Dimensions, Mode, Target>;

public:
  using base::base;
  using base::operator=;
};

template <class T, int Dimensions, access_mode Mode>
class host_accessor
    : public falx::detail::buffer_view<host_accessor<T, Dimensions, Mode>, T, Dimensions, Mode, target::host_buffer> {
  using base = falx::detail::buffer_view<host_accessor, T, Dimensions, Mode, target::host_buffer>;

public:
  using base::base;
  using base::operator=;
};

/// The local accessor of SYCL 1.2.1.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder>
    : public falx::detail::local_view<accessor<T, Dimensions, Mode, target::local, IsPlaceholder>, T, Dimensions,
                                      Mode> {
  using base = falx::detail::local_view<accessor, T, Dimensions, Mode>;

public:
  using base::base;
  using base::operator=;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists
#define FALX_DETAIL_GUIDES(CLASS, TAGGED, ...)                                                                         \
  template <class T, int D, class Allocator>                                                                           \
  CLASS(const buffer<T, D, Allocator>&, __VA_ARGS__ const property_list& = {}) -> CLASS<T, D>;                         \
  template <class T, int D, class Allocator, access_mode Mode, target Target>                                          \
  CLASS(const buffer<T, D, Allocator>&, __VA_ARGS__ mode_target_tag_t<Mode, Target>, const property_list& = {})        \
      -> CLASS<FALX_DETAIL_UNWRAP TAGGED>;
#define FALX_DETAIL_SHAPES(CLASS, TAGGED, ...)                                                                         \
  FALX_DETAIL_GUIDES(CLASS, TAGGED, __VA_ARGS__)                                                                       \
  FALX_DETAIL_GUIDES(CLASS, TAGGED, __VA_ARGS__ std::type_identity_t<range<D>>, )                                      \
  FALX_DETAIL_GUIDES(CLASS, TAGGED, __VA_ARGS__ std::type_identity_t<range<D>>, std::type_identity_t<id<D>>, )
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FALX_DETAIL_SHAPES(accessor, (T, D, Mode, Target), )
FALX_DETAIL_SHAPES(accessor, (T, D, Mode, Target), handler&, )
FALX_DETAIL_SHAPES(host_accessor, (T, D, Mode), )
// clang-format on

#undef FALX_DETAIL_SHAPES
#undef FALX_DETAIL_GUIDES

} // namespace sycl
