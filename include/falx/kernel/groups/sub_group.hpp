// sycl::sub_group
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/values/vec.hpp>
#include <falx/kernel/groups/group.hpp>
#include <falx/target/lanes.hpp>
#include <falx/target/work_item.hpp>

#include <cstdint>
#include <type_traits>

namespace falx::detail {

/// A work-item's local linear id, and the size of its work-group.
struct local_place {
  std::uint32_t item;
  std::uint32_t items;
};

template <class Pointer>
concept block_pointer = requires(Pointer first) {
  *(first + 1);
  first[0];
};

} // namespace falx::detail

namespace sycl {

/// Work-items with consecutive local linear ids: 32, unless the kernel asks for another number. The last sub-group of a
/// work-group may have fewer.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  explicit sub_group(falx::detail::local_place place) noexcept : m_place(place) {}

  linear_id_type get_group_linear_id() const noexcept { return whole_in(m_place.item); }
  linear_id_type get_local_linear_id() const noexcept { return m_place.item & (width() - 1); }
  linear_id_type get_group_linear_range() const noexcept { return whole_in(m_place.items + width() - 1); }
  linear_id_type get_local_linear_range() const noexcept {
    const linear_id_type rest = m_place.items - (m_place.item & ~(width() - 1));
    return rest < width() ? rest : width();
  }

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  range_type get_max_local_range() const noexcept { return width(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The oneAPI spellings of group_barrier() and the shuffles.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    falx::detail::target::work_item::barrier(team{});
  }
  template <class T> T shuffle(T x, id_type from) const { return lanes::shuffle(team{}, x, from[0] & (width() - 1)); }
  template <class T> T shuffle_down(T x, linear_id_type delta) const { return lanes::shuffle_down(team{}, x, delta); }
  template <class T> T shuffle_up(T x, linear_id_type delta) const { return lanes::shuffle_up(team{}, x, delta); }
  template <class T> T shuffle_xor(T x, id_type mask) const { return lanes::shuffle_xor(team{}, x, mask[0]); }

  // The oneAPI block transfers. Element `i` of an item lies `i` full sub-groups and its local id beyond `first`, which
  // is a pointer or a multi_ptr.
  auto load(falx::detail::block_pointer auto first) const { return first[get_local_linear_id()]; }
  template <int N> auto load(falx::detail::block_pointer auto first) const {
    vec<decltype(load(first)), N> values;
    for (int i = 0; i < N; ++i) values[i] = load(first + (i * width()));
    return values;
  }
  template <falx::detail::block_pointer Pointer, int N>
  void store(Pointer first, const vec<std::remove_cvref_t<decltype(*first)>, N>& values) const {
    for (int i = 0; i < N; ++i) store(first + (i * width()), values[i]);
  }
  template <falx::detail::block_pointer Pointer>
  void store(Pointer first, const std::remove_cvref_t<decltype(*first)>& value) const {
    first[get_local_linear_id()] = value;
  }

  /// Equal for all items of one sub-group.
  friend bool operator==(const sub_group& lhs, const sub_group& rhs) noexcept {
    return lhs.get_group_linear_id() == rhs.get_group_linear_id();
  }

private:
  using lanes = falx::detail::target::lanes;
  using team = falx::detail::sub_group_team;

  FALX_DETAIL_INLINE static linear_id_type width() { return falx::detail::target::work_item::sub_group_size(); }
  /// A shift, which is quick even where the width is not known at compile time.
  FALX_DETAIL_INLINE static linear_id_type whole_in(linear_id_type items) { return items >> __builtin_ctz(width()); }

  falx::detail::local_place m_place;
};

template <> struct is_group<sub_group> : std::true_type {};

} // namespace sycl
