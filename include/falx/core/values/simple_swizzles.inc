// The members xy() to wwww() and rg() to aaaa() of vec_interface, which includes this file.
// Each level appends one more component to both spellings of the name. A macro cannot recurse, hence one per level.

// clang-format off
#define FALX_DETAIL_SWIZZLE(xyzw, rgba, ...) \
  FALX_DETAIL_MEMBER(xyzw, (N <= 4 && SwizzleOf<N, __VA_ARGS__>), .select(selection<__VA_ARGS__>{})) \
  FALX_DETAIL_MEMBER(rgba, N == 4, .select(selection<__VA_ARGS__>{}))
#define FALX_DETAIL_FROM_3(p, q, ...) FALX_DETAIL_SWIZZLE(p, q, __VA_ARGS__) \
  FALX_DETAIL_SWIZZLE(p##x, q##r, __VA_ARGS__, 0) FALX_DETAIL_SWIZZLE(p##y, q##g, __VA_ARGS__, 1) \
  FALX_DETAIL_SWIZZLE(p##z, q##b, __VA_ARGS__, 2) FALX_DETAIL_SWIZZLE(p##w, q##a, __VA_ARGS__, 3)
#define FALX_DETAIL_FROM_2(p, q, i, j) FALX_DETAIL_SWIZZLE(p, q, i, j) \
  FALX_DETAIL_FROM_3(p##x, q##r, i, j, 0) FALX_DETAIL_FROM_3(p##y, q##g, i, j, 1) \
  FALX_DETAIL_FROM_3(p##z, q##b, i, j, 2) FALX_DETAIL_FROM_3(p##w, q##a, i, j, 3)
#define FALX_DETAIL_FROM_1(p, q, i) \
  FALX_DETAIL_FROM_2(p##x, q##r, i, 0) FALX_DETAIL_FROM_2(p##y, q##g, i, 1) \
  FALX_DETAIL_FROM_2(p##z, q##b, i, 2) FALX_DETAIL_FROM_2(p##w, q##a, i, 3)

FALX_DETAIL_FROM_1(x, r, 0) FALX_DETAIL_FROM_1(y, g, 1) FALX_DETAIL_FROM_1(z, b, 2) FALX_DETAIL_FROM_1(w, a, 3)
// clang-format on

#undef FALX_DETAIL_SWIZZLE
#undef FALX_DETAIL_FROM_3
#undef FALX_DETAIL_FROM_2
#undef FALX_DETAIL_FROM_1
