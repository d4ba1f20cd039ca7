// The members that vec and its swizzles share.
#pragma once

#include <falx/core/multi_ptr.hpp>
#include <falx/core/values/array_operators.hpp>
#include <falx/core/values/convert.hpp>
#include <falx/core/values/elementwise.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace falx::detail {

template <int N>
concept VecSize = N == 1 || N == 2 || N == 3 || N == 4 || N == 8 || N == 16;

/// `Indices` are a valid swizzle of `N` elements.
template <int N, int... Indices>
concept SwizzleOf = VecSize<sizeof...(Indices)> && ((Indices >= 0 && Indices < N) && ...);

/// Three elements take the room of four.
constexpr int padded_size(int n) { return n == 3 ? 4 : n; }

/// Tells `vec_interface` which part of a vec or swizzle to view.
template <int... Indices> using selection = std::integer_sequence<int, Indices...>;

/// `Self` supplies `operator[]` and, to this class, `select(selection<...>)`.
template <class Self, class T, int N> class vec_interface : public array_operators::base<Self> {
  constexpr Self& self() { return static_cast<Self&>(*this); }
  [[nodiscard]] constexpr const Self& self() const { return static_cast<const Self&>(*this); }

  template <int First, int Step, int... Positions> static constexpr auto half_of(selection<Positions...> /*all*/) {
    return selection<(First + (Step * Positions))...>{};
  }
  static constexpr int m_half = padded_size(N) / 2;
  template <int First, int Step> static constexpr auto half_of() {
    return half_of<First, Step>(std::make_integer_sequence<int, m_half>{});
  }

public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * padded_size(N); }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator T() const
    requires(N == 1)
  {
    return self()[0];
  }

  template <class U>
    requires(N == 1 && std::is_scalar_v<U> && !std::is_same_v<U, T> && requires(T x) { static_cast<U>(x); })
  constexpr explicit operator U() const {
    return static_cast<U>(self()[0]);
  }

  template <class ConvertT, sycl::rounding_mode RoundingMode = sycl::rounding_mode::automatic>
  [[nodiscard]] sycl::vec<ConvertT, N> convert() const {
    return elementwise<sycl::vec<ConvertT, N>>([](T x) { return convert_element<ConvertT, RoundingMode>(x); }, self());
  }

  template <class AsT> [[nodiscard]] constexpr AsT as() const {
    static_assert(sizeof(AsT) == byte_size(), "vec::as needs a type of the same size in bytes");
    return std::bit_cast<AsT>(sycl::vec<T, N>(self()));
  }

  constexpr void store(std::size_t offset, T* address) const {
    const sycl::vec<T, N> value = self();
    for (int i = 0; i < N; ++i) address[(offset * N) + i] = value[i];
  }

  template <sycl::access::address_space Space, sycl::access::decorated Decorated = sycl::access::decorated::legacy>
  constexpr void store(std::size_t offset, sycl::multi_ptr<T, Space, Decorated> address) const {
    store(offset, address.get_raw());
  }

  /// In DPC++ an accessor stands for its multi_ptr here.
  template <class Accessor>
    requires requires(const Accessor& memory) {
      static_cast<T*>(memory.template get_multi_ptr<sycl::access::decorated::no>().get_raw());
    }
  constexpr void store(std::size_t offset, const Accessor& memory) const {
    store(offset, memory.template get_multi_ptr<sycl::access::decorated::no>());
  }

  template <class Accessor, class Target = Self&>
    requires WritableArray<Target> && requires(const Accessor& memory) {
      static_cast<const T*>(memory.template get_multi_ptr<sycl::access::decorated::no>().get_raw());
    }
  constexpr void load(std::size_t offset, const Accessor& memory) {
    load(offset, memory.template get_multi_ptr<sycl::access::decorated::no>().get_raw());
  }

  template <class Target = Self&>
    requires WritableArray<Target>
  constexpr void load(std::size_t offset, const T* address) {
    self() = loaded(offset, address);
  }
  template <class Target = const Self&>
    requires WritableArray<Target>
  constexpr void load(std::size_t offset, const T* address) const {
    self() = loaded(offset, address);
  }

  template <sycl::access::address_space Space, sycl::access::decorated Decorated = sycl::access::decorated::legacy,
            PointeeWidens<const T> U = const T>
  constexpr void load(std::size_t offset, sycl::multi_ptr<U, Space, Decorated> address) {
    load(offset, address.get_raw());
  }

  template <int... Indices>
    requires SwizzleOf<N, Indices...>
  [[nodiscard]] constexpr auto swizzle() {
    return self().select(selection<Indices...>{});
  }
  template <int... Indices>
    requires SwizzleOf<N, Indices...>
  [[nodiscard]] constexpr auto swizzle() const {
    return self().select(selection<Indices...>{});
  }

#define FALX_DETAIL_MEMBER(name, condition, ...)                                                                       \
  constexpr decltype(auto) name()                                                                                      \
    requires(condition)                                                                                                \
  {                                                                                                                    \
    return self() __VA_ARGS__;                                                                                         \
  }                                                                                                                    \
  [[nodiscard]] constexpr decltype(auto) name() const                                                                  \
    requires(condition)                                                                                                \
  {                                                                                                                    \
    return self() __VA_ARGS__;                                                                                         \
  }
#define FALX_DETAIL_XYZW(name, index) FALX_DETAIL_MEMBER(name, N > (index) && N <= 4, [index])
#define FALX_DETAIL_RGBA(name, index) FALX_DETAIL_MEMBER(name, N == 4, [index])
#define FALX_DETAIL_INDEX(digit) FALX_DETAIL_MEMBER(s##digit, N > 0x##digit, [0x##digit])
#define FALX_DETAIL_HALF(name, first, step) FALX_DETAIL_MEMBER(name, N > 1, .select(half_of<first, step>()))

  // clang-format off
  FALX_DETAIL_XYZW(x, 0) FALX_DETAIL_XYZW(y, 1) FALX_DETAIL_XYZW(z, 2) FALX_DETAIL_XYZW(w, 3)
  FALX_DETAIL_RGBA(r, 0) FALX_DETAIL_RGBA(g, 1) FALX_DETAIL_RGBA(b, 2) FALX_DETAIL_RGBA(a, 3)
  FALX_DETAIL_INDEX(0) FALX_DETAIL_INDEX(1) FALX_DETAIL_INDEX(2) FALX_DETAIL_INDEX(3)
  FALX_DETAIL_INDEX(4) FALX_DETAIL_INDEX(5) FALX_DETAIL_INDEX(6) FALX_DETAIL_INDEX(7)
  FALX_DETAIL_INDEX(8) FALX_DETAIL_INDEX(9) FALX_DETAIL_INDEX(A) FALX_DETAIL_INDEX(B)
  FALX_DETAIL_INDEX(C) FALX_DETAIL_INDEX(D) FALX_DETAIL_INDEX(E) FALX_DETAIL_INDEX(F)
  FALX_DETAIL_HALF(lo, 0, 1) FALX_DETAIL_HALF(hi, m_half, 1) FALX_DETAIL_HALF(even, 0, 2) FALX_DETAIL_HALF(odd, 1, 2)
  // clang-format on

#ifdef SYCL_SIMPLE_SWIZZLES
#include <falx/core/values/simple_swizzles.inc>
#endif

#undef FALX_DETAIL_MEMBER
#undef FALX_DETAIL_XYZW
#undef FALX_DETAIL_RGBA
#undef FALX_DETAIL_INDEX
#undef FALX_DETAIL_HALF

                        private : static constexpr sycl::vec<T, N> loaded(std::size_t offset, const T* address) {
    sycl::vec<T, N> value{};
    for (int i = 0; i < N; ++i) value[i] = address[(offset * N) + i];
    return value;
  }
};

} // namespace falx::detail
