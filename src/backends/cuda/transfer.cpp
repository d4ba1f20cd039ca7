#include "backends/cuda/transfer.hpp"

#include <falx/runtime/memory.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace falx::detail::cuda {
namespace {

constexpr const char* filling = "filling memory, which must be USM";

/// The longest row that the driver takes in a two-dimensional copy.
constexpr std::size_t max_pitch = 0x7FFFFFFF;

/// Whether the fill is the same as one with words of type `Word`.
template <class Word> bool is_made_of(const fill_action& fill) {
  const auto& bytes = fill.pattern;
  return bytes.size() % sizeof(Word) == 0 && std::bit_cast<std::uintptr_t>(fill.to) % sizeof(Word) == 0 &&
         std::equal(bytes.begin() + sizeof(Word), bytes.end(), bytes.begin());
}

template <class Word>
bool try_set(result (*set)(void*, Word, std::size_t, stream_handle), const fill_action& fill, stream_handle stream) {
  if (!is_made_of<Word>(fill)) return false;
  Word word{};
  std::memcpy(&word, fill.pattern.data(), sizeof word);
  check(set(fill.to, word, fill.count * fill.pattern.size() / sizeof word, stream), filling);
  return true;
}

void fill_first_row(const fill_action& fill, stream_handle stream) {
  const std::size_t bytes = fill.count * fill.pattern.size();
  if (try_set(driver.set_8, fill, stream) || try_set(driver.set_32, fill, stream) ||
      try_set(driver.set_16, fill, stream))
    return;

  // Write the pattern once, then double what is there. The driver has read pageable memory when the call returns.
  auto* to = static_cast<std::byte*>(fill.to);
  check(driver.copy(to, fill.pattern.data(), fill.pattern.size(), stream), filling);
  for (std::size_t done = fill.pattern.size(); done < bytes; done *= 2)
    check(driver.copy(to + done, to, std::min(done, bytes - done), stream), filling);
}

} // namespace

void enqueue(const copy_action& copy, stream_handle stream) {
  if (copy.row_bytes == 0) return;
  for (std::size_t plane = 0; plane < copy.planes; ++plane) {
    auto* to = static_cast<std::byte*>(copy.to) + plane * copy.to_pitch.plane;
    const auto* from = static_cast<const std::byte*>(copy.from) + plane * copy.from_pitch.plane;
    if (copy.rows > 1 && std::max(copy.to_pitch.row, copy.from_pitch.row) <= max_pitch) {
      const copy_2d rows{{.address = from, .pitch = copy.from_pitch.row},
                         {.address = to, .pitch = copy.to_pitch.row},
                         copy.row_bytes,
                         copy.rows};
      check(driver.copy_rows(&rows, stream), copying);
      continue;
    }
    for (std::size_t row = 0; row < copy.rows; ++row)
      check(driver.copy(to + row * copy.to_pitch.row, from + row * copy.from_pitch.row, copy.row_bytes, stream),
            copying);
  }
}

void enqueue(const fill_action& fill, stream_handle stream) {
  const std::size_t bytes = fill.count * fill.pattern.size();
  if (bytes == 0 || fill.rows == 0) return;
  fill_first_row(fill, stream);
  auto* to = static_cast<std::byte*>(fill.to);
  for (std::size_t done = 1; done < fill.rows; done *= 2)
    enqueue(
        copy_action{to + done * fill.pitch, to, bytes, std::min(done, fill.rows - done), 1, {fill.pitch}, {fill.pitch}},
        stream);
}

void enqueue(const gpu& where, const prefetch_action& prefetch, stream_handle stream) {
  const auto known = find_allocation(prefetch.memory);
  // Only a hint: the driver refuses it where the GPU cannot page memory, and nothing is lost.
  if (known && known->kind == sycl::usm::alloc::shared && prefetch.bytes > 0)
    driver.prefetch(prefetch.memory, prefetch.bytes, where.handle(), stream);
}

} // namespace falx::detail::cuda
