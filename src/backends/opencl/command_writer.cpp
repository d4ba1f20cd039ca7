#include "backends/opencl/command_writer.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail::opencl {
namespace {

constexpr const char* filling = "filling memory, which must be USM";
constexpr std::size_t largest_pattern = 128;

} // namespace

void command_writer::copy(void* to, const void* from, std::size_t bytes) {
  if (to != from) enqueue("copying memory", driver.clEnqueueMemcpyINTEL, CL_FALSE, to, from, bytes);
}

void command_writer::copy(const copy_action& work) {
  if (work.row_bytes == 0) return;
  for (std::size_t plane = 0; plane < work.planes; ++plane)
    for (std::size_t row = 0; row < work.rows; ++row)
      copy(static_cast<std::byte*>(work.to) + (plane * work.to_pitch.plane) + (row * work.to_pitch.row),
           static_cast<const std::byte*>(work.from) + (plane * work.from_pitch.plane) + (row * work.from_pitch.row),
           work.row_bytes);
}

void command_writer::clear(void* memory, std::size_t bytes) {
  const std::byte zero{};
  fill_row(static_cast<std::byte*>(memory), {&zero, 1}, bytes);
}

void command_writer::fill(const fill_action& work) {
  const std::size_t bytes = work.count * work.pattern.size();
  for (std::size_t row = 0; bytes != 0 && row < work.rows; ++row)
    fill_row(static_cast<std::byte*>(work.to) + (row * work.pitch), work.pattern, bytes);
}

void command_writer::fill_row(std::byte* to, std::span<const std::byte> pattern, std::size_t bytes) {
  if (std::has_single_bit(pattern.size()) && pattern.size() <= largest_pattern &&
      std::bit_cast<std::uintptr_t>(to) % pattern.size() == 0)
    return enqueue(filling, driver.clEnqueueMemFillINTEL, to, pattern.data(), pattern.size(), bytes);

  // Write the pattern once, then double what is there. The driver reads it later, so it gets a copy that it frees.
  auto kept = std::make_unique<std::vector<std::byte>>(pattern.begin(), pattern.end());
  copy(to, kept->data(), kept->size());
  const auto free_it = [](cl_event, cl_int, void* copy) { delete static_cast<std::vector<std::byte>*>(copy); };
  check(driver.clSetEventCallback((last ? last : first).get(), CL_COMPLETE, free_it, kept.release()), filling);
  for (std::size_t done = pattern.size(); done < bytes; done *= 2) copy(to + done, to, std::min(done, bytes - done));
}

} // namespace falx::detail::opencl
