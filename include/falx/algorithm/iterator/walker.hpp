// Random access to a sequence that does not have it, for the host policies.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>

#include <cstddef>
#include <vector>

namespace falx::detail::algo {

/// Remembers each position as it first passes it, and passes none beyond the element that is asked for.
/// All copies share that memory, so only one thread may use them.
template <class It> class walker : public iterator_facade<walker<It>, value_of<It>, reference_of<It>> {
public:
  /// `positions` starts out as the first position alone.
  explicit walker(std::vector<It>& positions) : m_positions(&positions) {}

  reference_of<It> operator[](std::ptrdiff_t n) const {
    const auto index = static_cast<std::size_t>(m_index + n);
    while (m_positions->size() <= index) m_positions->push_back(algo::advanced(m_positions->back(), 1));
    return *(*m_positions)[index];
  }
  walker& operator+=(std::ptrdiff_t n) {
    m_index += n;
    return *this;
  }
  friend std::ptrdiff_t operator-(const walker& a, const walker& b) { return a.m_index - b.m_index; }

private:
  std::vector<It>* m_positions;
  std::ptrdiff_t m_index = 0;
};

} // namespace falx::detail::algo
