// The short names of scalar, vec and marray types, and sycl::bit_cast.
#pragma once

#include <falx/core/values/half.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/core/values/vec.hpp>

#include <bit>
#include <cstdint>

#define FALX_DETAIL_SIZED_ALIASES(name, Array, T)                                                                      \
  using name##2 = Array<T, 2>;                                                                                         \
  using name##3 = Array<T, 3>;                                                                                         \
  using name##4 = Array<T, 4>;                                                                                         \
  using name##8 = Array<T, 8>;                                                                                         \
  using name##16 = Array<T, 16>;

#define FALX_DETAIL_ELEMENT_TYPES(X)                                                                                   \
  X(char, std::int8_t)                                                                                                 \
  X(uchar, std::uint8_t)                                                                                               \
  X(short, std::int16_t)                                                                                               \
  X(ushort, std::uint16_t)                                                                                             \
  X(int, std::int32_t)                                                                                                 \
  X(uint, std::uint32_t) X(long, std::int64_t) X(ulong, std::uint64_t) X(half, half) X(float, float) X(double, double)

namespace sycl {

using std::bit_cast;

using byte = std::uint8_t;

#define FALX_DETAIL_ARRAY_ALIASES(name, T)                                                                             \
  FALX_DETAIL_SIZED_ALIASES(name, vec, T) FALX_DETAIL_SIZED_ALIASES(m##name, marray, T)
FALX_DETAIL_ELEMENT_TYPES(FALX_DETAIL_ARRAY_ALIASES)
FALX_DETAIL_SIZED_ALIASES(mbool, marray, bool)

namespace opencl {

using cl_bool = bool;
#define FALX_DETAIL_OPENCL_ALIAS(name, T) using cl_##name = T;
FALX_DETAIL_ELEMENT_TYPES(FALX_DETAIL_OPENCL_ALIAS)

} // namespace opencl

// The spellings of SYCL 1.2.1.
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;
FALX_DETAIL_SIZED_ALIASES(schar, vec, schar)
FALX_DETAIL_SIZED_ALIASES(longlong, vec, longlong)
FALX_DETAIL_SIZED_ALIASES(ulonglong, vec, ulonglong)
#define FALX_DETAIL_OLD_OPENCL_ALIASES(name, T)                                                                        \
  using opencl::cl_##name;                                                                                             \
  FALX_DETAIL_SIZED_ALIASES(cl_##name, vec, T)
FALX_DETAIL_ELEMENT_TYPES(FALX_DETAIL_OLD_OPENCL_ALIASES)

} // namespace sycl

#undef FALX_DETAIL_SIZED_ALIASES
#undef FALX_DETAIL_ELEMENT_TYPES
#undef FALX_DETAIL_ARRAY_ALIASES
#undef FALX_DETAIL_OPENCL_ALIAS
#undef FALX_DETAIL_OLD_OPENCL_ALIASES
