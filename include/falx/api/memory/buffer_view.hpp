// What sycl::accessor and sycl::host_accessor share: a strided_view of a buffer.
#pragma once

#include <falx/api/identity.hpp>
#include <falx/api/memory/buffer_properties.hpp>
#include <falx/api/memory/buffer_state.hpp>
#include <falx/kernel/atomics/atomic_access.hpp>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <class T, int Dimensions, sycl::access_mode Mode>
using view_of_buffer = strided_view<std::conditional_t<Mode == sycl::access_mode::read, const T, T>, Dimensions,
                                    buffer_origin, access_for<Mode, sycl::access::address_space::global_space>>;

/// target::host_buffer stands for host accessors too. With any other target the view is trivially copyable.
template <class Derived, class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class buffer_view : public view_of_buffer<T, Dimensions, Mode>,
                    public with_identity<Derived>,
                    public with_properties<Derived> {
  static_assert(!std::is_const_v<T> || Mode == sycl::access_mode::read,
                "an accessor to const elements must have access_mode::read");
  static_assert(Target != sycl::target::constant_buffer || Mode == sycl::access_mode::read,
                "an accessor with target::constant_buffer must have access_mode::read");

  using view = view_of_buffer<T, Dimensions, Mode>;
  using extent_type = sycl::range<view::rank>;
  using offset_type = sycl::id<view::rank>;

  static constexpr bool for_host = Target == sycl::target::host_buffer;
  static constexpr bool assignable =
      Dimensions == 0 && Mode != sycl::access_mode::read && Mode != sycl::access_mode::atomic;
  template <class U>
  static constexpr bool can_view = std::is_same_v<U, T> || std::is_same_v<const U, T> ||
                                   (Mode == sycl::access_mode::read && std::is_same_v<U, const T>);

public:
  using typename view::value_type;

  buffer_view() = default;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists
#define FALX_DETAIL_CONSTRUCTORS(AVAILABLE, HANDLER, EXTENT, OFFSET, ...)                                              \
  template <class U, class Allocator>                                                                                  \
    requires(can_view<U> && AVAILABLE)                                                                                 \
  buffer_view(const sycl::buffer<U, view::rank, Allocator>& source,                                                    \
              __VA_ARGS__ const sycl::property_list& list = {}) {                                                      \
    bind(state_of(source), HANDLER, {EXTENT, source.get_range()}, OFFSET, list);                                       \
  }                                                                                                                    \
  template <class U, class Allocator, sycl::target TagTarget>                                                          \
    requires(can_view<U> && AVAILABLE)                                                                                 \
  buffer_view(const sycl::buffer<U, view::rank, Allocator>& source,                                                    \
              __VA_ARGS__ sycl::mode_target_tag_t<Mode, TagTarget>, const sycl::property_list& list = {}) {            \
    bind(state_of(source), HANDLER, {EXTENT, source.get_range()}, OFFSET, list);                                       \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  // clang-format off
  FALX_DETAIL_CONSTRUCTORS(true, nullptr, all_of(source.get_range()), {}, )
  FALX_DETAIL_CONSTRUCTORS(Dimensions > 0, nullptr, extent, {}, extent_type extent, )
  FALX_DETAIL_CONSTRUCTORS(Dimensions > 0, nullptr, extent, offset, extent_type extent, offset_type offset, )
  FALX_DETAIL_CONSTRUCTORS(!for_host, &commands, all_of(source.get_range()), {}, sycl::handler& commands, )
  FALX_DETAIL_CONSTRUCTORS(!for_host && Dimensions > 0, &commands, extent, {},
                           sycl::handler& commands, extent_type extent, )
  FALX_DETAIL_CONSTRUCTORS(!for_host && Dimensions > 0, &commands, extent, offset,
                           sycl::handler& commands, extent_type extent, offset_type offset, )
  // clang-format on
#undef FALX_DETAIL_CONSTRUCTORS

  /// To read-only from read-only or read-write, and between the two values of the placeholder parameter.
  template <class Other, class U, sycl::access_mode OtherMode>
    requires(std::is_same_v<const U, const T> && !std::is_same_v<Other, Derived> &&
             (OtherMode == Mode || (Mode == sycl::access_mode::read && OtherMode == sycl::access_mode::read_write)))
  buffer_view(const buffer_view<Other, U, Dimensions, OtherMode, Target>& other) noexcept
      : view(origin_of(other), layout_of(other)), m_offset(other.m_offset), m_link(other.m_link) {}

  // NOLINTBEGIN(*-unconventional-assign-operator): they assign to the element
  const Derived& operator=(const value_type& value) const
    requires assignable
  {
    *this->first() = value;
    return static_cast<const Derived&>(*this);
  }
  const Derived& operator=(value_type&& value) const
    requires assignable
  {
    *this->first() = std::move(value);
    return static_cast<const Derived&>(*this);
  }
  // NOLINTEND(*-unconventional-assign-operator)

  void swap(Derived& other) noexcept { std::swap(static_cast<Derived&>(*this), other); }
  bool is_placeholder() const noexcept { return origin_of(*this).is_placeholder(); }

  offset_type get_offset() const noexcept
    requires(Dimensions > 0)
  {
    return m_offset;
  }

  /// The start of the buffer, whatever the offset.
  auto get_pointer() const noexcept {
    if constexpr (Target == sycl::target::device)
      return sycl::global_ptr<value_type>(start());
    else if constexpr (Target == sycl::target::constant_buffer)
      return sycl::constant_ptr<T>(const_cast<T*>(start())); // NOLINT(*-const-cast): the specification's type
    else
      return start();
  }

  template <sycl::access::decorated IsDecorated> using accessor_ptr = sycl::global_ptr<value_type, IsDecorated>;
  template <sycl::access::decorated IsDecorated>
    requires(Target == sycl::target::device)
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(start());
  }

  /// Makes the accessor a requirement of the command group if it is not, and gives its first element there.
  friend void* address_in(sycl::handler& commands, const buffer_view& subject)
    requires(!for_host)
  {
    const buffer_origin& origin = origin_of(subject);
    if (!origin.is_placeholder()) return origin.address;
    return require_placeholder(commands, origin, subject.m_link, {box_of(subject), Mode, Target, origin.is_no_init()});
  }
  friend element_box box_of(const buffer_view& subject) {
    return make_box(layout_of(subject), subject.m_offset, sizeof(T));
  }

private:
  template <class, class, int, sycl::access_mode, sycl::target> friend class buffer_view;
  friend with_identity<Derived>;
  friend with_properties<Derived>;
  std::uint64_t identity() const noexcept { return origin_of(*this).serial; }
  std::shared_ptr<void>& owner() noexcept
    requires for_host
  {
    return m_link;
  }
  sycl::property_list properties() const noexcept {
    return origin_of(*this).is_no_init() ? sycl::property_list(sycl::no_init) : sycl::property_list();
  }

  value_type* start() const noexcept { return this->first() - layout_of(*this).offset_of(m_offset); }

  static extent_type all_of(const extent_type& whole) {
    if constexpr (Dimensions == 0) return whole[0] == 0 ? 0 : 1;
    return whole;
  }

  void bind(const buffer_ptr& state, sycl::handler* commands, const strided_layout<view::rank>& layout,
            offset_type offset, const sycl::property_list& list) {
    const access_request request{make_box(layout, offset, sizeof(T)), Mode, Target,
                                 list.has_property<sycl::property::no_init>()};
    buffer_origin origin;
    if constexpr (for_host)
      origin = bind_host_accessor(state, request, m_link);
    else
      origin =
          commands != nullptr ? bind_accessor(*commands, state, request) : make_placeholder(state, request, m_link);
    static_cast<view&>(*this) = view(origin, layout);
    m_offset = offset;
  }

  offset_type m_offset;
  /// The host's hold on the data, or the id of a placeholder's buffer.
  std::conditional_t<for_host, std::shared_ptr<void>, std::uint64_t> m_link{};
};

} // namespace falx::detail
