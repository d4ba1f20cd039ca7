// Partial results for neighbouring items of the CPU, laid out so that a vector of items updates them at once.
#pragma once

#include <falx/core/config.hpp>
#include <falx/reduction/reducer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace falx::detail {

/// Room for `Lanes` values. A struct is cut into words, each with an array of its own, so that the same member of
/// neighbouring lanes is contiguous.
template <class T, std::size_t Lanes> class lane_storage {
public:
  FALX_DETAIL_INLINE T get(std::size_t lane) const {
    if constexpr (is_whole) {
      return m_words[0][lane];
    } else {
      word words[word_count];
      for (std::size_t i = 0; i < word_count; ++i) words[i] = m_words[i][lane];
      union room {
        room() {}
        T value;
      } result;
      __builtin_memcpy(static_cast<void*>(&result.value), words, sizeof(T));
      return result.value;
    }
  }

  FALX_DETAIL_INLINE void set(std::size_t lane, const T& value) {
    if constexpr (is_whole) {
      m_words[0][lane] = value;
    } else {
      word words[word_count];
      __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
      for (std::size_t i = 0; i < word_count; ++i) m_words[i][lane] = words[i];
    }
  }

private:
  static constexpr bool is_whole = std::is_scalar_v<T>;
  using narrow_word = std::conditional_t<alignof(T) == 2, std::uint16_t, std::uint8_t>;
  using wide_word = std::conditional_t<alignof(T) == 8, std::uint64_t, std::uint32_t>;
  using word = std::conditional_t<is_whole, T, std::conditional_t<alignof(T) < 4, narrow_word, wide_word>>;
  static constexpr std::size_t word_count = is_whole ? 1 : sizeof(T) / sizeof(word);

  word m_words[word_count][Lanes];
};

/// Folds values into a copy of a partial result, and puts it back when the work-item ends. The one load and one store
/// are unconditional whatever the kernel does, and so a loop over lanes vectorises.
template <class Monoid, class Partial, std::size_t Lanes> struct lane_sink {
  const Monoid* monoid;
  lane_storage<Partial, Lanes>* home;
  std::size_t lane;
  Partial partial;

  FALX_DETAIL_INLINE void add(const typename Monoid::value_type& value) { monoid->fold(partial, value); }
  FALX_DETAIL_INLINE void close() const { home->set(lane, partial); }
};

/// Partial results for up to `Lanes` neighbouring items.
template <class Monoid, class Partial, std::size_t Lanes> class lane_array {
public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the lanes in use are ever touched
  FALX_DETAIL_INLINE lane_array(const Monoid& monoid, std::size_t used)
      : m_monoid(&monoid), m_used(std::clamp<std::size_t>(used, 1, Lanes)) {
    for (std::size_t lane = 0; lane < m_used; ++lane) clear(lane);
  }

  FALX_DETAIL_INLINE lane_sink<Monoid, Partial, Lanes> sink(std::size_t lane) {
    return {m_monoid, &m_partials, lane, m_partials.get(lane)};
  }

  /// Folds each lane of `from` into the same lane here, and empties it.
  template <class From> FALX_DETAIL_INLINE void drain(lane_array<Monoid, From, Lanes>& from) {
    for (std::size_t lane = 0, used = m_used; lane < used; ++lane) {
      fold(lane, from.m_partials.get(lane));
      from.clear(lane);
    }
  }

  /// All lanes folded into one, by halves. It is the last use of the array.
  FALX_DETAIL_INLINE Partial collapse() {
    for (std::size_t count = m_used; count > 1;) {
      const std::size_t pairs = count / 2;
      count -= pairs;
      for (std::size_t lane = 0; lane < pairs; ++lane) fold(lane, m_partials.get(lane + count));
    }
    return m_partials.get(0);
  }

private:
  template <class, class, std::size_t> friend class lane_array;

  FALX_DETAIL_INLINE void clear(std::size_t lane) { m_partials.set(lane, m_monoid->template empty<Partial>()); }

  template <class From> FALX_DETAIL_INLINE void fold(std::size_t lane, const From& more) {
    Partial partial = m_partials.get(lane);
    m_monoid->fold(partial, more);
    m_partials.set(lane, partial);
  }

  const Monoid* m_monoid;
  std::size_t m_used;
  lane_storage<Partial, Lanes> m_partials;
};

/// One partial result of any type, which all items share.
template <class Monoid, class Partial> class lane_array<Monoid, Partial, 1> {
public:
  FALX_DETAIL_INLINE lane_array(const Monoid& monoid, std::size_t /*used*/)
      : m_monoid(&monoid), m_partial(monoid.template empty<Partial>()) {}

  FALX_DETAIL_INLINE partial_sink<Monoid, Partial> sink(std::size_t /*lane*/) { return {m_monoid, &m_partial}; }

  template <class From> FALX_DETAIL_INLINE void drain(lane_array<Monoid, From, 1>& from) {
    m_monoid->fold(m_partial, from.m_partial);
    ::new (static_cast<void*>(&from.m_partial)) From(m_monoid->template empty<From>());
  }

  FALX_DETAIL_INLINE const Partial& collapse() { return m_partial; }

private:
  template <class, class, std::size_t> friend class lane_array;

  const Monoid* m_monoid;
  Partial m_partial;
};

} // namespace falx::detail
