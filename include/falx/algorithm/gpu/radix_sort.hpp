// The radix_sort pattern: one kernel counts all digits, and then one pass for each byte of the key, lowest first.
#pragma once

#include <falx/algorithm/gpu/copy.hpp>
#include <falx/algorithm/gpu/merge_sort.hpp>
#include <falx/algorithm/gpu/radix_digits.hpp>
#include <falx/algorithm/gpu/radix_pass.hpp>
#include <falx/algorithm/gpu/tile.hpp>
#include <falx/algorithm/gpu/tile_chain.hpp>
#include <falx/algorithm/gpu/tuning.hpp>
#include <falx/algorithm/pattern.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace falx::detail::gpu {

/// Sorts plain arrays. Its constructor takes all the temporaries, and submits nothing.
template <RadixKey Key, class Value, class Tuning> class radix_sorter {
  using format = format_of<Key>;
  using bits = typename format::bits;
  static constexpr bool has_values = !std::is_same_v<Value, no_value>;
  static constexpr unsigned places = sizeof(Key);
  static constexpr std::size_t item_bytes = sizeof(Key) + (has_values ? sizeof(Value) : 0);
  static constexpr std::size_t registers = cell<Key>::registers + (has_values ? cell<Value>::registers : 0);
  static constexpr tile_shape large = Tuning::radix_pass(registers);
  static constexpr tile_shape small = Tuning::short_radix_pass(registers);
  static constexpr std::size_t totals_start = 16;
  static constexpr std::size_t board_start =
      totals_start + std::size_t{radix} * (places + (large.batch > small.batch ? large.batch : small.batch));

public:
  radix_sorter(pattern_context& context, std::size_t count)
      : m_context(context), m_count(count), m_large(suits_large_tiles(context.where(), count)),
        m_tiles((m_large ? large : small).tiles(count)),
        m_state(context.temporary<std::uint64_t>(board_start + m_tiles * radix)),
        m_spare{context.temporary<bits>(count), has_values ? context.temporary<Value>(count) : nullptr} {}

  /// An output may be its input.
  void sort(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out, sort_order order) const {
    radix_arrays<const bits, const Value> from{reinterpret_cast<const bits*>(keys_in), values_in};
    radix_arrays<bits, Value> to = m_spare;
    radix_arrays<bits, Value> next{reinterpret_cast<bits*>(keys_out), values_out};
    if constexpr (!has_values) {
      // For so few keys, one kernel that compares them is quicker than a kernel for each digit.
      if (constexpr tile_shape shape = Tuning::tile_sort(sizeof(Key)); m_count <= shape.size()) {
        using body = tile_sort_body<bits, shape, const bits*, key_less<format>>;
        return gpu::submit_groups<Tuning>(m_context, 1,
                                          body{{}, m_count, from.keys, next.keys, {flip_for<Key>(order)}});
      }
    }
    submit_clear(m_context, m_state, board_start + m_tiles * radix);
    gpu::submit_digit_count<format, Tuning>(m_context, m_count, from.keys, m_state + totals_start);
    for (unsigned place = 0; place < places; ++place) {
      std::uint64_t* totals = m_state + totals_start + std::size_t{place} * radix;
      const auto flip = static_cast<std::uint8_t>(flip_for<Key>(order) >> (8 * place));
      const radix_pass_state pass{m_state + place, totals, m_state + board_start, flip, place, place};
      if (m_large)
        submit_pass<large>(from, to, pass);
      else
        submit_pass<small>(from, to, pass);
      from = {to.keys, to.values};
      std::swap(to, next);
    }
    gpu::submit_copy<bits, Tuning>(m_context, m_count, from.keys, reinterpret_cast<bits*>(keys_out));
    if constexpr (has_values) gpu::submit_copy<Value, Tuning>(m_context, m_count, from.values, values_out);
  }

private:
  static bool suits_large_tiles(const device& where, std::size_t count) {
    return sizeof(typename radix_pass_body<format, Value, large>::storage) <= where.local_memory_bytes &&
           large.tiles(count) >= Tuning::fewest_large_radix_tiles(where);
  }

  template <tile_shape Shape>
  void submit_pass(radix_arrays<const bits, const Value> from, radix_arrays<bits, Value> to,
                   const radix_pass_state& pass) const {
    const unsigned lead = gpu::prefetch_lead<Tuning>(m_context, Shape.size() * item_bytes);
    using body = radix_pass_body<format, Value, Shape>;
    for (int rounds = m_context.where().groups_progress_independently ? 1 : 2; rounds > 0; --rounds)
      gpu::submit_groups<Tuning>(m_context, m_tiles, body{{}, m_count, lead, from, to, pass});
  }

  pattern_context& m_context;
  std::size_t m_count;
  bool m_large;
  std::size_t m_tiles;
  std::uint64_t* m_state; ///< a ticket counter for each pass, the totals of the digits, a margin, and the board
  radix_arrays<bits, Value> m_spare;
};

/// `in` as an array: itself if it is one, and otherwise a copy in `room`.
template <class T, class Tuning, class In>
const T* as_array([[maybe_unused]] pattern_context& context, [[maybe_unused]] std::size_t count, const In& in,
                  [[maybe_unused]] T* room) {
  if constexpr (PointerTo<In, T>) {
    return in;
  } else {
    gpu::submit_copy<T, Tuning>(context, count, in, room);
    return room;
  }
}

struct index_source {
  std::size_t operator()(std::size_t index) const { return index; }
};

template <class T> struct gather_source {
  const T* values;
  const std::size_t* indices;

  FALX_DETAIL_INLINE const T& operator()(std::size_t index) const { return values[indices[index]]; }
};

/// See pattern.hpp.
template <RadixKey Key, class Tuning, Source In, Sink<Key> Out>
void radix_sort(pattern_context& context, std::size_t count, In in, Out out, sort_order order) {
  if (count == 0) return;
  const radix_sorter<Key, no_value, Tuning> sorter(context, count);
  Key* keys = gpu::result_array<Key>(context, count, out);
  sorter.sort(gpu::as_array<Key, Tuning>(context, count, in, keys), keys, nullptr, nullptr, order);
  gpu::submit_copy<Key, Tuning>(context, count, keys, out);
}

/// See pattern.hpp.
template <RadixKey Key, class Value, class Tuning, Source KeysIn, Sink<Key> KeysOut, Source ValuesIn,
          Sink<Value> ValuesOut>
void radix_sort(pattern_context& context, std::size_t count, KeysIn keys_in, KeysOut keys_out, ValuesIn values_in,
                ValuesOut values_out, sort_order order) {
  if (count == 0) return;
  if constexpr (sizeof(Value) > Tuning::largest_radix_value) {
    // The passes move indices, and each value moves twice.
    auto* indices = context.temporary<std::size_t>(count);
    auto* values = context.temporary<Value>(count);
    gpu::radix_sort<Key, std::size_t, Tuning>(context, count, keys_in, keys_out, index_source{}, indices, order);
    gpu::submit_copy<Value, Tuning>(context, count, values_in, values);
    gpu::submit_copy<Value, Tuning>(context, count, gather_source<Value>{values, indices}, values_out);
  } else {
    const radix_sorter<Key, Value, Tuning> sorter(context, count);
    Key* keys = gpu::result_array<Key>(context, count, keys_out);
    auto* values = gpu::result_array<Value>(context, count, values_out);
    sorter.sort(gpu::as_array<Key, Tuning>(context, count, keys_in, keys), keys,
                gpu::as_array<Value, Tuning>(context, count, values_in, values), values, order);
    gpu::submit_copy<Key, Tuning>(context, count, keys, keys_out);
    gpu::submit_copy<Value, Tuning>(context, count, values, values_out);
  }
}

} // namespace falx::detail::gpu
