// How many parts of an array a core should read side by side.
#pragma once

namespace falx::detail::cpu {

/// Several streams keep more prefetches in flight on Zen 3 and on a Xeon, but cost Zen 4 up to 10%. The build chooses
/// and not the run, so that a binary adds in the same order on every CPU.
#if defined(__AVX512F__) && !defined(FALX_DETAIL_FOR_INTEL)
constexpr bool gains_from_streams = false;
#else
constexpr bool gains_from_streams = true;
#endif

} // namespace falx::detail::cpu
