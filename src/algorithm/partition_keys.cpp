// Highway compiles this file once for each instruction set, and chooses one at run time. It has a partition of its own
// in vqsort, but does not export it.
#include "algorithm/partition_keys.hpp"

#include <algorithm>

#define HWY_TARGET_INCLUDE "algorithm/partition_keys.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace falx::detail::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sets some keys of each end aside. That leaves gaps, into which whole vectors can be stored: [low, next) and
/// [last, high). Each step reads a block beside the smaller gap, so both have room for all of it.
template <class Key> std::size_t partition(Key* keys, std::size_t count, Key flip, Key bound) {
  constexpr std::size_t block = 256 / sizeof(Key);
  const auto goes_first = [=](Key key) { return static_cast<Key>(key ^ flip) < bound; };
  if (count < 3 * block) return static_cast<std::size_t>(std::partition(keys, keys + count, goes_first) - keys);

  Key aside[3 * block];
  const std::size_t front = block + (count % block);
  Key* const aside_end = std::copy_n(keys + count - block, block, std::copy_n(keys, front, aside));
  Key* low = keys;
  Key* high = keys + count;
  const hn::CappedTag<Key, block> tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (Key *next = low + front, *last = high - block; next != last;) {
    const bool from_front = next - low <= high - last;
    Key held[block];
    std::copy_n(from_front ? next : last - block, block, held);
    next += from_front ? block : 0;
    last -= from_front ? 0 : block;
    for (std::size_t i = 0; i < block; i += lanes) {
      const auto vector = hn::LoadU(tag, held + i);
      const auto is_low = hn::Lt(hn::Xor(vector, hn::Set(tag, flip)), hn::Set(tag, bound));
      const std::size_t lows = hn::CountTrue(tag, is_low);
      const auto lows_first = hn::Compress(vector, is_low);
      hn::StoreU(lows_first, tag, low);
      if constexpr (hn::CompressIsPartition<Key>::value != 0)
        hn::StoreU(lows_first, tag, high - lanes);
      else
        hn::StoreU(hn::Reverse(tag, hn::Compress(vector, hn::Not(is_low))), tag, high - lanes);
      low += lows;
      high -= lanes - lows;
    }
  }
  for (const Key* key = aside; key != aside_end; ++key) *(goes_first(*key) ? low++ : --high) = *key;
  return static_cast<std::size_t>(low - keys);
}

// Highway cannot choose among the instantiations of a template.
std::size_t partition_16(std::int16_t* keys, std::size_t count, std::int16_t flip, std::int16_t bound) {
  return partition(keys, count, flip, bound);
}
std::size_t partition_32(std::int32_t* keys, std::size_t count, std::int32_t flip, std::int32_t bound) {
  return partition(keys, count, flip, bound);
}
std::size_t partition_64(std::int64_t* keys, std::size_t count, std::int64_t flip, std::int64_t bound) {
  return partition(keys, count, flip, bound);
}

} // namespace
} // namespace falx::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace falx::detail::cpu {
namespace {
HWY_EXPORT(partition_16);
HWY_EXPORT(partition_32);
HWY_EXPORT(partition_64);
} // namespace

std::size_t partition_keys(std::int16_t* keys, std::size_t count, std::int16_t flip, std::int16_t bound) {
  return HWY_DYNAMIC_DISPATCH(partition_16)(keys, count, flip, bound);
}
std::size_t partition_keys(std::int32_t* keys, std::size_t count, std::int32_t flip, std::int32_t bound) {
  return HWY_DYNAMIC_DISPATCH(partition_32)(keys, count, flip, bound);
}
std::size_t partition_keys(std::int64_t* keys, std::size_t count, std::int64_t flip, std::int64_t bound) {
  return HWY_DYNAMIC_DISPATCH(partition_64)(keys, count, flip, bound);
}

} // namespace falx::detail::cpu
#endif
