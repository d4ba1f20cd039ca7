// Views of distributed ranges. They are local objects: making one sends nothing, and they must not outlive the data.
#pragma once

#include <falx/algorithm/iterator/transform.hpp>
#include <falx/algorithm/iterator/zip.hpp>
#include <falx/mpi/layout.hpp>

#include <cstddef>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

namespace falx::detail::mpi {

/// The start of this rank's segment, as the iterator that the algorithms are fastest on.
template <DistributedRange Range> auto local_begin(Range& range) {
  if constexpr (requires { range.local().data(); })
    return range.local().data();
  else
    return range.local_begin();
}

using shared_layouts = std::vector<std::shared_ptr<const layout>>;

/// `Iterator` walks the segments of all `layouts` together.
template <class Iterator> class view {
public:
  view(Iterator first, shared_layouts layouts) : m_first(std::move(first)), m_layouts(std::move(layouts)) {}

  const layout& get_layout() const { return *m_layouts.front(); }
  std::size_t size() const { return get_layout().size(); }

  Iterator local_begin() const {
    for (const auto& each : m_layouts) require_lined_up(get_layout(), *each);
    return m_first;
  }

  auto local() const {
    return std::views::iota(std::ptrdiff_t{0}, static_cast<std::ptrdiff_t>(get_layout().local_size())) |
           std::views::transform([first = local_begin()](std::ptrdiff_t i) -> decltype(auto) { return *(first + i); });
  }

  friend view as_view(const view& itself) { return itself; }

  template <class Function> auto transformed(Function function) const {
    return mpi::view(oneapi::dpl::make_transform_iterator(m_first, std::move(function)), m_layouts);
  }

  template <class... Others> auto zipped(const view<Others>&... others) const {
    shared_layouts all = m_layouts;
    (all.insert(all.end(), others.m_layouts.begin(), others.m_layouts.end()), ...);
    return mpi::view(oneapi::dpl::make_zip_iterator(m_first, others.m_first...), std::move(all));
  }

private:
  template <class> friend class view;

  Iterator m_first;
  shared_layouts m_layouts;
};

template <class Vector>
  requires requires(Vector& vector) { shared_layout(vector); }
auto as_view(Vector& vector) {
  return view(vector.local().data(), {shared_layout(vector)});
}

/// A view, or a vector that has a name.
template <class Range>
concept Viewable = requires(Range&& range) { as_view(std::forward<Range>(range)); };

template <class Function> struct transform_step {
  Function function;

  template <Viewable Range> friend auto operator|(Range&& range, const transform_step& step) {
    return as_view(range).transformed(step.function);
  }
};

} // namespace falx::detail::mpi

namespace falx::mpi::views {

/// The elements of ranges that line up, as tuples of references.
template <detail::mpi::Viewable First, detail::mpi::Viewable... Others> auto zip(First&& first, Others&&... others) {
  using detail::mpi::as_view;
  return as_view(first).zipped(as_view(others)...);
}

/// `range | transform(function)`. The function runs in kernels.
template <class Function> detail::mpi::transform_step<Function> transform(Function function) {
  return {std::move(function)};
}

template <detail::mpi::Viewable Range, class Function> auto transform(Range&& range, Function function) {
  return range | views::transform(std::move(function));
}

} // namespace falx::mpi::views
