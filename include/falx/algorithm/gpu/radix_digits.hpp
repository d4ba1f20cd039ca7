// The digits of a radix sort's keys, and the kernel that counts them all in one read of the keys.
#pragma once

#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>
#include <falx/target/atomics.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail::gpu {

/// A digit is one byte.
inline constexpr unsigned radix = 256;

/// Keys as unsigned `Bits`, so that all integers of one size share their kernels.
template <class Bits, bool Floating> struct key_format {
  using bits = Bits;

  /// For floats, turns sign and magnitude into two's complement, in which the zeros are equal. It undoes itself.
  FALX_DETAIL_INLINE static Bits as_integer(Bits key) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    return Floating && key >= sign ? static_cast<Bits>(sign - key) : key;
  }

  FALX_DETAIL_INLINE static unsigned digit(Bits key, unsigned place) {
    std::uint64_t number = as_integer(key);
    if (sizeof(Bits) > 4 && place >= 4) number >>= 32;
    return target::tile_ops::byte_of(static_cast<std::uint32_t>(number), place % 4);
  }

  /// A key that has `value` for each of its digits.
  FALX_DETAIL_INLINE static Bits all_digits(unsigned value) {
    return as_integer(static_cast<Bits>(value * std::uint64_t{0x0101010101010101}));
  }
};

template <RadixKey Key> using format_of = key_format<unsigned_of_size<sizeof(Key)>, std::is_floating_point_v<Key>>;

/// What as_integer() of a key is xor-ed with, so that `order` is that of unsigned numbers.
template <RadixKey Key> constexpr unsigned_of_size<sizeof(Key)> flip_for(sort_order order) {
  const std::uint64_t sign = std::is_signed_v<Key> ? std::uint64_t{1} << (8 * sizeof(Key) - 1) : 0;
  return static_cast<unsigned_of_size<sizeof(Key)>>(order == sort_order::descending ? ~sign : sign);
}

template <class Format> struct key_less {
  typename Format::bits flip;

  FALX_DETAIL_INLINE bool operator()(typename Format::bits a, typename Format::bits b) const {
    return (Format::as_integer(a) ^ flip) < (Format::as_integer(b) ^ flip);
  }
};

FALX_DETAIL_INLINE void count_one(std::uint32_t* local_counter) {
  atomics::modify<atomics::op::add, sycl::access::address_space::local_space>(
      local_counter, 1U, sycl::memory_order::relaxed, sycl::memory_scope::work_group);
}

/// Adds to totals[place * radix + digit] the number of keys with that digit in that place. Local memory holds
/// `copies` copies of each counter side by side, so that lanes seldom meet in a bank, whatever the keys.
template <class Format, tile_shape Shape> struct digit_count_body : tiled_body<Shape> {
  using bits = typename Format::bits;
  static constexpr unsigned counters = sizeof(bits) * radix;

  std::size_t count;
  const bits* keys;
  std::uint64_t* totals;
  unsigned copies; ///< a power of two, 32 at most

  FALX_DETAIL_INLINE void operator()(const position<1>& here, scratch_memory) const {
    auto* local = reinterpret_cast<std::uint32_t*>(target::work_item::local_memory());
    const thread_place me(here);
    for (unsigned i = me.thread; i < counters * copies; i += Shape.threads) local[i] = 0;
    sync_group();

    std::uint32_t* mine = local + (me.lane & (copies - 1));
    for (std::size_t first = here.group[0] * Shape.size() + me.warp * Shape.slice(); first < count;
         first += here.group_range[0] * Shape.size()) {
      const bits* slice = keys + first;
      gpu::for_each_row<Shape>(
          me.lane, count_within(first, Shape.slice(), count), [&](unsigned i) { return slice[i]; },
          [&](unsigned, bits key, bool present) {
            if (!present) return;
            FALX_DETAIL_GPU_UNROLLED
            for (unsigned place = 0; place < sizeof(bits); ++place)
              count_one(mine + (place * radix + Format::digit(key, place)) * copies);
          });
    }
    sync_group();

    for (unsigned counter = me.thread; counter < counters; counter += Shape.threads) {
      std::uint64_t total = 0;
      for (unsigned copy = 0; copy < copies; ++copy)
        total += local[counter * copies + ((copy + me.lane) & (copies - 1))];
      if (total != 0) add_to(totals + counter, total);
    }
  }
};

template <class Format, class Tuning>
void submit_digit_count(pattern_context& context, std::size_t count, const typename Format::bits* keys,
                        std::uint64_t* totals) {
  constexpr tile_shape shape = Tuning::digit_count(sizeof(*keys));
  using body = digit_count_body<Format, shape>;
  constexpr std::size_t copy_bytes = body::counters * sizeof(std::uint32_t);
  const device& where = context.where();
  unsigned copies = sub_group_size;
  while (copies > 1 && copies * copy_bytes > where.local_memory_bytes) copies /= 2;
  // One work-group to a unit, unless its 32-bit counters could then overflow.
  const std::size_t enough = where.compute_units + (count >> 31);
  const std::size_t groups = shape.tiles(count) < enough ? shape.tiles(count) : enough;
  context.submit(Tuning::make_launch(where, grid<1>{groups, shape.threads, {}, copies * copy_bytes},
                                     body{{}, count, keys, totals, copies}));
}

} // namespace falx::detail::gpu
