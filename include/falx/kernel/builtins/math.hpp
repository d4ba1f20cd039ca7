// The math functions whose arguments and result all have one type.
#pragma once

#include <falx/kernel/builtins/define.hpp>
#include <falx/target/math.hpp>

namespace sycl {

#define FALX_DETAIL_UNARY(name) FALX_DETAIL_FLOAT_BUILTIN(1, name, falx::detail::math::name)
#define FALX_DETAIL_BINARY(name) FALX_DETAIL_FLOAT_BUILTIN(2, name, falx::detail::math::name)
FALX_DETAIL_LIBM_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_EXACT_UNARY(FALX_DETAIL_UNARY)
FALX_DETAIL_UNARY(rsqrt)
FALX_DETAIL_EXACT_BINARY(FALX_DETAIL_BINARY)
FALX_DETAIL_BINARY(pow)
FALX_DETAIL_FLOAT_BUILTIN(3, fma, falx::detail::math::fma)
#undef FALX_DETAIL_UNARY
#undef FALX_DETAIL_BINARY

} // namespace sycl
