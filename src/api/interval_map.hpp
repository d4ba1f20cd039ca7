// A value for every byte of a buffer, kept as runs.
#pragma once

#include <cstddef>
#include <iterator>
#include <map>

namespace falx::detail {

struct byte_span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

template <class Value> class interval_map {
public:
  interval_map(std::size_t size, Value value) : m_size(size), m_runs{{0, std::move(value)}} {}

  /// Calls `change(byte_span, Value&)` for each run within `span`, and then joins the runs that have become equal.
  template <class Change> void update(byte_span span, Change change) {
    if (span.begin >= span.end) return;
    if (m_runs.size() == 1 && span.begin == 0 && span.end == m_size) return change(span, m_runs.begin()->second);
    auto first = split(span.begin);
    const auto last = split(span.end);
    for (auto run = first; run != last; ++run) change(byte_span{run->first, end_of(run)}, run->second);
    if (first != m_runs.begin()) --first;
    for (auto next = std::next(first); next != m_runs.end() && next->first <= span.end;)
      if (next->second == first->second)
        next = m_runs.erase(next);
      else
        first = next++;
  }

private:
  using iterator = typename std::map<std::size_t, Value>::iterator;

  /// The run that starts at `place`.
  iterator split(std::size_t place) {
    if (place >= m_size) return m_runs.end();
    const auto holder = std::prev(m_runs.upper_bound(place));
    return holder->first == place ? holder : m_runs.emplace_hint(std::next(holder), place, holder->second);
  }

  std::size_t end_of(iterator run) const { return ++run == m_runs.end() ? m_size : run->first; }

  std::size_t m_size;
  std::map<std::size_t, Value> m_runs;
};

} // namespace falx::detail
