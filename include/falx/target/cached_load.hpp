// A load of global memory that nothing writes while the kernel runs.
#pragma once

#include <falx/core/config.hpp>

#include <array>
#include <type_traits>

namespace falx::detail::target {

template <class T>
  requires std::is_trivially_copyable_v<T>
FALX_DETAIL_INLINE T cached_load(const T* element) {
#if FALX_DETAIL_GPU_PASS
  const auto by_words = [&]<class Word>(Word (*load)(const Word*)) {
    std::array<Word, sizeof(T) / sizeof(Word)> words;
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = load(reinterpret_cast<const Word*>(element) + i);
    return __builtin_bit_cast(T, words);
  };
  using quad = unsigned __attribute__((ext_vector_type(4)));
  if constexpr (alignof(T) >= 16)
    return by_words(+[](const quad* word) { return __nvvm_ldg_ui4(word); });
  else if constexpr (alignof(T) == 8)
    return by_words(+[](const unsigned long long* word) { return __nvvm_ldg_ull(word); });
  else if constexpr (alignof(T) == 4)
    return by_words(+[](const unsigned* word) { return __nvvm_ldg_ui(word); });
  else if constexpr (alignof(T) == 2)
    return by_words(+[](const unsigned short* word) { return __nvvm_ldg_us(word); });
  else
    return by_words(+[](const unsigned char* word) { return __nvvm_ldg_uc(word); });
#else
  return *element;
#endif
}

} // namespace falx::detail::target
