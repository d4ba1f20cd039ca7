// sycl_ext_oneapi_sub_group_mask: one bit for each work-item of a sub-group.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/id.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/kernel/groups/group_functions.hpp>
#include <falx/kernel/groups/sub_group.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/work_item.hpp>

#include <bit>
#include <climits>
#include <concepts>
#include <cstddef>
#include <cstdint>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 2

namespace sycl::ext::oneapi {

/// It has the size of a full sub-group of the kernel that makes it. Bits beyond that read as zero, and writes to them
/// are dropped.
struct sub_group_mask {
  static constexpr std::size_t max_bits = falx::detail::largest_sub_group;

  class reference {
  public:
    reference(const reference&) = default;
    reference& operator=(bool value) {
      m_mask->set(m_id, value);
      return *this;
    }
    reference& operator=(const reference& other) { return *this = static_cast<bool>(other); }
    operator bool() const { return m_mask->test(m_id); }
    bool operator~() const { return !m_mask->test(m_id); }
    reference& flip() { return *this = ~*this; }

  private:
    friend struct sub_group_mask;
    reference(sub_group_mask& mask, id<1> position) : m_mask(&mask), m_id(position) {}

    sub_group_mask* m_mask;
    id<1> m_id;
  };

  sub_group_mask() = default;
  sub_group_mask(unsigned long long bits) : m_bits(bits & full()) {}
  template <std::integral T, std::size_t Count> sub_group_mask(const marray<T, Count>& bits) { insert_bits(bits); }

  bool operator[](id<1> position) const { return test(position); }
  reference operator[](id<1> position) { return {*this, position}; }
  bool test(id<1> position) const { return (m_bits & up(1, position[0])) != 0; }
  bool all() const { return m_bits == full(); }
  bool any() const { return m_bits != 0; }
  bool none() const { return m_bits == 0; }
  std::uint32_t count() const { return static_cast<std::uint32_t>(std::popcount(m_bits)); }
  std::uint32_t size() const { return m_size; }
  id<1> find_low() const { return any() ? static_cast<std::uint32_t>(std::countr_zero(m_bits)) : size(); }
  id<1> find_high() const { return any() ? static_cast<std::uint32_t>(std::bit_width(m_bits) - 1) : size(); }

  template <std::integral T> void insert_bits(T bits, id<1> position = 0) {
    const word field = up(~up(~word{}, bits_in<T>), position[0]);
    m_bits = (m_bits & ~field) | (up(static_cast<word>(bits), position[0]) & field);
  }
  template <std::integral T, std::size_t Count> void insert_bits(const marray<T, Count>& bits, id<1> position = 0) {
    for (std::size_t i = 0; i < Count; ++i) insert_bits(bits[i], position[0] + (i * bits_in<T>));
  }

  template <std::integral T> void extract_bits(T& out, id<1> position = 0) const {
    out = static_cast<T>(down(m_bits, position[0]) & ~up(~word{}, bits_in<T>));
  }
  template <std::integral T, std::size_t Count> void extract_bits(marray<T, Count>& out, id<1> position = 0) const {
    for (std::size_t i = 0; i < Count; ++i) extract_bits(out[i], position[0] + (i * bits_in<T>));
  }

  void set() { m_bits = full(); }
  void set(id<1> position, bool value = true) {
    m_bits = value ? m_bits | up(1, position[0]) : m_bits & ~up(1, position[0]);
  }
  void reset() { m_bits = 0; }
  void reset(id<1> position) { set(position, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { m_bits ^= full(); }
  void flip(id<1> position) { m_bits ^= up(1, position[0]); }

  friend bool operator==(const sub_group_mask& a, const sub_group_mask& b) { return a.m_bits == b.m_bits; }
  friend sub_group_mask operator&(const sub_group_mask& a, const sub_group_mask& b) {
    return a.with(a.m_bits & b.m_bits);
  }
  friend sub_group_mask operator|(const sub_group_mask& a, const sub_group_mask& b) {
    return a.with(a.m_bits | b.m_bits);
  }
  friend sub_group_mask operator^(const sub_group_mask& a, const sub_group_mask& b) {
    return a.with(a.m_bits ^ b.m_bits);
  }
  sub_group_mask operator~() const { return with(~m_bits); }
  sub_group_mask operator<<(std::size_t shift) const { return with(up(m_bits, shift)); }
  sub_group_mask operator>>(std::size_t shift) const { return with(down(m_bits, shift)); }

  sub_group_mask& operator&=(const sub_group_mask& other) { return *this = *this & other; }
  sub_group_mask& operator|=(const sub_group_mask& other) { return *this = *this | other; }
  sub_group_mask& operator^=(const sub_group_mask& other) { return *this = *this ^ other; }
  sub_group_mask& operator<<=(std::size_t shift) { return *this = *this << shift; }
  sub_group_mask& operator>>=(std::size_t shift) { return *this = *this >> shift; }

private:
  template <class T> static constexpr std::size_t bits_in = sizeof(T) * CHAR_BIT;

  using word = std::uint64_t;

  word full() const { return ~word{} >> (max_bits - m_size); }
  sub_group_mask with(word bits) const {
    sub_group_mask result = *this;
    result.m_bits = bits & full();
    return result;
  }

  // Shifts by any distance.
  word up(word bits, std::size_t shift) const { return shift < m_size ? (bits << shift) & full() : 0; }
  word down(word bits, std::size_t shift) const { return shift < m_size ? bits >> shift : 0; }

  std::uint32_t m_size = falx::detail::target::work_item::sub_group_size();
  word m_bits = 0;
};

/// Bit i is the `predicate` of the item with local id i.
FALX_DETAIL_INLINE sub_group_mask group_ballot(sub_group g, bool predicate = true) {
  return falx::detail::target::lanes::ballot(falx::detail::meeting_of(g).team(), predicate).bits();
}

} // namespace sycl::ext::oneapi
