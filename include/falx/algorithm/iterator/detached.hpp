// Rebuilds an iterator of std::views from parts that hold all they need, so that it outlives its view and can be
// copied into a kernel.
#pragma once

#include <falx/algorithm/functions.hpp>
#include <falx/algorithm/iterator/assignable.hpp>
#include <falx/algorithm/iterator/direct.hpp>
#include <falx/algorithm/iterator/facade.hpp>
#include <falx/algorithm/iterator/std_view_layout.hpp>
#include <falx/algorithm/iterator/transform.hpp>
#include <falx/algorithm/iterator/zip.hpp>

#include <cstddef>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

namespace falx::detail::algo {

/// Unlike a transform_iterator it has the very value and reference types of the iterator that it stands for.
template <class Value, class Reference, class Base, class F>
class detached_iterator : public iterator_facade<detached_iterator<Value, Reference, Base, F>, Value, Reference> {
public:
  using function_type = F;

  detached_iterator() = default;
  detached_iterator(Base base, F f) : m_base(std::move(base)), m_function(std::move(f)) {}

  [[nodiscard]] const Base& base() const { return m_base; }

  template <class Other> [[nodiscard]] detached_iterator<Value, Reference, Other, F> over(Other base) const {
    return {std::move(base), m_function.value};
  }

  FALX_DETAIL_INLINE Reference operator[](std::ptrdiff_t n) const {
    return static_cast<Reference>(m_function.value(algo::at(m_base, n)));
  }
  detached_iterator& operator+=(std::ptrdiff_t n) {
    m_base += static_cast<difference_of<Base>>(n);
    return *this;
  }
  friend std::ptrdiff_t operator-(const detached_iterator& a, const detached_iterator& b) {
    return static_cast<std::ptrdiff_t>(a.m_base - b.m_base);
  }

private:
  Base m_base;
  assignable<F> m_function;
};

template <std::size_t Index> struct element_getter {
  template <class Tuple> FALX_DETAIL_INLINE decltype(auto) operator()(Tuple&& tuple) const {
    return std::get<Index>(std::forward<Tuple>(tuple));
  }
};

/// Turns a zip_reference into a standard tuple or pair.
template <class Tuple> struct tuple_maker {
  template <class... References> FALX_DETAIL_INLINE Tuple operator()(std::tuple<References...>&& parts) const {
    return std::make_from_tuple<Tuple>(std::move(parts));
  }
};

/// A function that needs nothing of the host, as far as its type tells.
template <class F> inline constexpr bool is_device_function = true;
template <class F>
inline constexpr bool is_device_function<function<F>> =
    (Plain<F> || sycl::is_device_copyable_v<F>) && !std::is_pointer_v<F> && !std::is_member_function_pointer_v<F>;

template <class It>
concept OfStandardView = std_view::TransformIterator<It> || std_view::ZipIterator<It> ||
                         std_view::ElementsIterator<It> || (is_instance<It, std::counted_iterator> && RandomAccess<It>);

/// The same sequence with no iterator for which OfStandardView holds. With `ForKernel` it must not need the host.
template <bool ForKernel, class It> auto detach(const It& it) {
  const auto inner = [](const auto& base) { return algo::detach<ForKernel>(base); };
  [[maybe_unused]] const auto zipped = [&](const auto& parts) {
    return std::apply([&](const auto&... part) { return dpl::make_zip_iterator(inner(part)...); }, parts);
  };
  [[maybe_unused]] const auto rebuilt = []<class Base, class F>(Base base, F f) {
    static_assert(!ForKernel || is_device_function<F>,
                  "the function of this view cannot go to a device: use a lambda that captures only plain values");
    return detached_iterator<value_of<It>, reference_of<It>, Base, F>(std::move(base), std::move(f));
  };
  if constexpr (!spelled_with<It>("_view<")) {
    return it;
  } else if constexpr (std_view::TransformIterator<It>) {
    const auto& f = std_view::function_of(it);
    return rebuilt(inner(it.base()), function<std::remove_cvref_t<decltype(f)>>{f});
  } else if constexpr (std_view::ZipIterator<It>) {
    return rebuilt(zipped(std_view::parts_of(it)), tuple_maker<reference_of<It>>{});
  } else if constexpr (std_view::ElementsIterator<It>) {
    return rebuilt(inner(it.base()), element_getter<std_view::element_index<It>()>{});
  } else if constexpr (OfStandardView<It> || is_instance<It, dpl::direct_iterator>) {
    return inner(it.base());
  } else if constexpr (is_instance<It, dpl::zip_iterator>) {
    return zipped(it.base());
  } else if constexpr (is_instance<It, dpl::transform_iterator>) {
    return dpl::make_transform_iterator(inner(it.base()), it.functor());
  } else if constexpr (is_instance<It, dpl::permutation_iterator>) {
    return algo::permutation_like(it, inner(it.base()), inner);
  } else if constexpr (is_instance<It, std::reverse_iterator>) {
    return std::make_reverse_iterator(inner(it.base()));
  } else if constexpr (is_instance<It, std::move_iterator>) {
    return std::make_move_iterator(inner(it.base()));
  } else {
    static_assert(!ForKernel || !points_to_view<It>,
                  "this iterator of std::views points back to its view, which lives on the host, and Falx does not "
                  "know its layout: pass the view itself to the form in dpl::ranges");
    return it;
  }
}

} // namespace falx::detail::algo
