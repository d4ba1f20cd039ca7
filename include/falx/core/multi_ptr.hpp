// sycl::multi_ptr and its aliases.
#pragma once

#include <falx/core/memory_model.hpp>

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace sycl {
template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr;
} // namespace sycl

namespace falx::detail {

template <class A>
concept HasMultiPtr = requires(const A& a) { a.template get_multi_ptr<sycl::access::decorated::no>().get_raw(); };

/// An accessor that kernels can take a multi_ptr from. The deprecated kinds have only `get_pointer`.
template <class A>
concept PointerAccessor = HasMultiPtr<A> || requires(const A& a) { a.get_pointer().get_raw(); };

template <PointerAccessor A> auto pointer_of_accessor(const A& accessor) {
  if constexpr (HasMultiPtr<A>) {
    return accessor.template get_multi_ptr<sycl::access::decorated::no>();
  } else {
    return accessor.get_pointer();
  }
}

template <class A> using accessor_pointer_t = decltype(pointer_of_accessor(std::declval<const A&>()));

constexpr bool is_part_of_global(sycl::access::address_space space) {
  using enum sycl::access::address_space;
  return space == ext_intel_global_device_space || space == ext_intel_global_host_space;
}

/// Whether every address in `inner` is also one in `outer`.
constexpr bool space_contains(sycl::access::address_space outer, sycl::access::address_space inner) {
  using enum sycl::access::address_space;
  return outer == inner || (outer == generic_space && inner != constant_space) ||
         (outer == global_space && is_part_of_global(inner));
}

/// `From*` becomes `To*` by gaining const, by losing its type, or not at all.
template <class From, class To>
concept PointeeWidens = std::is_convertible_v<From*, To*> &&
                        (std::is_void_v<To> || std::is_same_v<std::remove_cv_t<From>, std::remove_cv_t<To>>);

template <class From, class To>
concept MultiPtrWidens = PointeeWidens<typename From::value_type, typename To::value_type> &&
                         space_contains(To::address_space, From::address_space);

/// The parts of a multi_ptr's type that decide its conversions, usable while the class is incomplete.
template <class T, sycl::access::address_space Space> struct pointer_kind {
  using value_type = T;
  static constexpr sycl::access::address_space address_space = Space;
};

} // namespace falx::detail

namespace sycl {

/// Falx decorates no pointer: the GPU compiler infers address spaces, and the CPU has only one.
template <class T> struct remove_decoration {
  using type = T;
};
template <class T> using remove_decoration_t = typename remove_decoration<T>::type;

/// A plain pointer whose type names an address space. One class gives the current, void and legacy interfaces.
/// Comparisons and differences of two of them come with the conversion to `pointer`.
template <class ElementType, access::address_space Space, access::decorated DecorateAddress> class multi_ptr {
  using kind = falx::detail::pointer_kind<ElementType, Space>;
  /// An accessor's pointer is in the global space, though a buffer lies in the device's part of it.
  using accessor_kind =
      falx::detail::pointer_kind<ElementType, Space == access::address_space::ext_intel_global_device_space
                                                  ? access::address_space::global_space
                                                  : Space>;
  static constexpr bool m_has_objects = !std::is_void_v<ElementType>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  using element_type = ElementType;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  constexpr multi_ptr() = default;
  constexpr multi_ptr(std::nullptr_t) {}
  constexpr explicit(DecorateAddress != access::decorated::legacy) multi_ptr(pointer address) : m_address(address) {}

  template <falx::detail::PointerAccessor Accessor>
    requires falx::detail::MultiPtrWidens<falx::detail::accessor_pointer_t<Accessor>, accessor_kind>
  multi_ptr(const Accessor& accessor) : m_address(falx::detail::pointer_of_accessor(accessor).get_raw()) {}

  /// Explicit, and unchecked, when it leaves the generic space or gives a type to void.
  template <class T, access::address_space From, access::decorated Decorated>
    requires((falx::detail::space_contains(Space, From) || falx::detail::space_contains(From, Space)) &&
             (falx::detail::PointeeWidens<T, ElementType> ||
              (std::is_void_v<T> && (std::is_const_v<ElementType> || !std::is_const_v<T>))))
  constexpr explicit(!falx::detail::MultiPtrWidens<falx::detail::pointer_kind<T, From>, kind>)
      multi_ptr(const multi_ptr<T, From, Decorated>& other)
      : m_address(static_cast<pointer>(other.get_raw())) {}

  [[nodiscard]] constexpr pointer get() const { return m_address; }
  [[nodiscard]] constexpr pointer get_raw() const { return m_address; }
  [[nodiscard]] constexpr pointer get_decorated() const { return m_address; }
  constexpr operator pointer() const { return m_address; }

  constexpr pointer operator->() const
    requires m_has_objects
  {
    return m_address;
  }
  constexpr reference operator*() const
    requires m_has_objects
  {
    return *m_address;
  }
  constexpr reference operator[](difference_type index) const
    requires m_has_objects
  {
    return m_address[index];
  }

  void prefetch(std::size_t count) const
    requires m_has_objects
  {
    constexpr std::size_t cache_line = 64;
    for (std::size_t offset = 0; offset < count * sizeof(ElementType); offset += cache_line)
      __builtin_prefetch(reinterpret_cast<const char*>(m_address) + offset);
  }

  constexpr multi_ptr& operator+=(difference_type n)
    requires m_has_objects
  {
    m_address += n;
    return *this;
  }
  constexpr multi_ptr& operator-=(difference_type n)
    requires m_has_objects
  {
    return *this += -n;
  }
  constexpr multi_ptr& operator++()
    requires m_has_objects
  {
    return *this += 1;
  }
  constexpr multi_ptr& operator--()
    requires m_has_objects
  {
    return *this -= 1;
  }
  constexpr multi_ptr operator++(int)
    requires m_has_objects
  {
    return multi_ptr(m_address++);
  }
  constexpr multi_ptr operator--(int)
    requires m_has_objects
  {
    return multi_ptr(m_address--);
  }
  constexpr multi_ptr operator+(difference_type n) const
    requires m_has_objects
  {
    return multi_ptr(m_address + n);
  }
  constexpr multi_ptr operator-(difference_type n) const
    requires m_has_objects
  {
    return multi_ptr(m_address - n);
  }
  template <std::same_as<multi_ptr> Self> friend constexpr Self operator+(difference_type n, const Self& p) {
    return p + n;
  }

  constexpr bool operator==(std::nullptr_t) const { return m_address == nullptr; }
  constexpr std::strong_ordering operator<=>(std::nullptr_t) const {
    return m_address == nullptr ? std::strong_ordering::equal : std::strong_ordering::greater;
  }

private:
  pointer m_address = nullptr;
};

template <falx::detail::PointerAccessor Accessor, class Pointer = falx::detail::accessor_pointer_t<Accessor>>
multi_ptr(Accessor) -> multi_ptr<std::conditional_t<Pointer::address_space == access::address_space::constant_space,
                                                    const typename Pointer::value_type, typename Pointer::value_type>,
                                 Pointer::address_space, access::decorated::no>;

template <class ElementType, access::address_space Space, access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* address) {
  return multi_ptr<ElementType, Space, DecorateAddress>(address);
}

#define FALX_DETAIL_POINTER_ALIASES(space)                                                                             \
  template <class T, access::decorated IsDecorated = access::decorated::legacy>                                        \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, IsDecorated>;                                 \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                                  \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
FALX_DETAIL_POINTER_ALIASES(global)
FALX_DETAIL_POINTER_ALIASES(local)
FALX_DETAIL_POINTER_ALIASES(private)
FALX_DETAIL_POINTER_ALIASES(generic)
#undef FALX_DETAIL_POINTER_ALIASES

template <class T> using constant_ptr = multi_ptr<T, access::address_space::constant_space, access::decorated::legacy>;

} // namespace sycl
