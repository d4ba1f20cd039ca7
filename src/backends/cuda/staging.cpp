#include "backends/cuda/staging.hpp"

#include "backends/cuda/transfer.hpp"
#include "runtime/backend.hpp"

#include <falx/core/id.hpp>
#include <falx/runtime/memory.hpp>

#include <algorithm>

namespace falx::detail::cuda {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
constexpr std::size_t chunk_bytes = 8 * mebibyte;
constexpr std::size_t least_piece = 2 * mebibyte;
constexpr std::size_t least_copy = 4 * least_piece;

/// Pinning the chunks takes about as long as the driver takes to copy this much.
constexpr std::size_t bytes_before_pinning = 128 * mebibyte;

bool is_device_memory(const void* address) {
  const auto known = find_allocation(address);
  return known && known->kind == sycl::usm::alloc::device && !known->owner->shares_host_memory;
}

/// The driver knows all other memory, whoever allocated it.
bool is_pageable(const void* address) {
  unsigned type = 0;
  return driver.pointer_value(&type, pointer_attribute::memory_type, address) != result::success;
}

void copy_on_host(void* to, const void* from, std::size_t bytes) {
  cpu_device().operations->run(copy_action{.to = to, .from = from, .row_bytes = bytes});
}

void await(const unique_event& event) {
  if (event) check(driver.event_wait(event.get()), copying);
}

} // namespace

bool copy_staging::try_copy(const copy_action& copy, stream_handle stream) {
  if (copy.row_bytes < least_copy || copy.rows != 1 || copy.planes != 1 || cpu_device().compute_units == 1)
    return false;
  const bool is_upload = is_device_memory(copy.to);
  if (is_upload ? !is_pageable(copy.from) : !is_device_memory(copy.from) || !is_pageable(copy.to)) return false;
  const std::unique_lock lock(m_mutex, std::try_to_lock);
  if (!lock || !has_chunks(copy.row_bytes)) return false;

  const std::size_t piece = std::clamp(copy.row_bytes / 8 / mebibyte * mebibyte, least_piece, chunk_bytes);
  if (is_upload)
    upload(copy, piece, stream);
  else
    download(copy, piece, stream);
  return true;
}

bool copy_staging::has_chunks(std::size_t bytes) {
  if (m_chunks[0].memory != nullptr) return true;
  m_bytes_unstaged += bytes;
  if (m_bytes_unstaged < bytes_before_pinning) return false;
  m_bytes_unstaged = 0;
  void* memory = nullptr;
  if (driver.allocate_host(&memory, m_chunks.size() * chunk_bytes, host_memory_portable_and_mapped) != result::success)
    return false;
  for (std::size_t i = 0; i < m_chunks.size(); ++i)
    m_chunks[i].memory = static_cast<std::byte*>(memory) + i * chunk_bytes;
  return true;
}

void copy_staging::upload(const copy_action& copy, std::size_t piece, stream_handle stream) {
  check(driver.stream_wait(stream), copying); // what comes before the copy may write its source
  for (std::size_t at = 0; at < copy.row_bytes; at += piece) {
    const std::size_t bytes = std::min(piece, copy.row_bytes - at);
    chunk& next = m_chunks[at / piece % m_chunks.size()];
    await(next.moved);
    copy_on_host(next.memory, static_cast<const std::byte*>(copy.from) + at, bytes);
    check(driver.copy(static_cast<std::byte*>(copy.to) + at, next.memory, bytes, stream), copying);
    next.moved = record_event(stream, false);
  }
}

void copy_staging::download(const copy_action& copy, std::size_t piece, stream_handle stream) {
  const std::size_t pieces = ceil_div(copy.row_bytes, piece);
  const auto bytes_of = [&](std::size_t i) { return std::min(piece, copy.row_bytes - i * piece); };
  std::size_t fetched = 0;
  for (std::size_t done = 0; done < pieces; ++done) {
    for (; fetched < std::min(pieces, done + m_chunks.size()); ++fetched) {
      chunk& next = m_chunks[fetched % m_chunks.size()];
      await(next.moved); // an upload in another stream may still be reading it
      check(driver.copy(next.memory, static_cast<const std::byte*>(copy.from) + fetched * piece, bytes_of(fetched),
                        stream),
            copying);
      next.moved = record_event(stream, false);
    }
    const chunk& full = m_chunks[done % m_chunks.size()];
    await(full.moved);
    copy_on_host(static_cast<std::byte*>(copy.to) + done * piece, full.memory, bytes_of(done));
  }
}

} // namespace falx::detail::cuda
