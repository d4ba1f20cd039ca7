// The fake driver's allocations, copies and fills.
#include "state.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace falx::test::fake_driver;

namespace {

struct block {
  std::size_t bytes;
  int gpu; ///< -1 unless it counts against a GPU's memory
};

std::map<const char*, block, std::greater<>>& blocks() {
  static auto& all = *new std::map<const char*, block, std::greater<>>;
  return all;
}

std::size_t bytes_on(int gpu) {
  std::size_t sum = 0;
  for (const auto& [start, each] : blocks()) sum += each.gpu == gpu ? each.bytes : 0;
  return sum;
}

int allocate(const char* function, void** memory, std::size_t bytes, bool on_gpu, bool needs_pools = false) {
  return serve_in_context(function, [&](call& noted) {
    noted.bytes = bytes;
    if (needs_pools && state().attributes[memory_pools_attribute] == 0) return not_supported;
    if (on_gpu && bytes > memory_bytes - bytes_on(current->gpu)) return out_of_memory;
    if (posix_memalign(memory, 256, bytes) != 0) return out_of_memory;
    blocks()[static_cast<const char*>(*memory)] = {bytes, on_gpu ? current->gpu : -1};
    return success;
  });
}

int release(const char* function, void* memory) {
  return serve_in_context(function, [&](call& noted) {
    const auto entry = blocks().extract(static_cast<const char*>(memory));
    if (!entry) return invalid_value;
    noted.bytes = entry.mapped().bytes;
    std::free(memory); // NOLINT(*-no-malloc)
    return success;
  });
}

template <std::invocable Effect> int operate(const char* function, stream* where, std::size_t bytes, Effect effect) {
  return serve_in_context(function, [&](call& noted) {
    noted.bytes = bytes;
    append(where, noted);
    if (where == nullptr || !where->captured) effect();
  });
}

template <class Word> int set(const char* function, void* to, Word word, std::size_t count, stream* where) {
  return operate(function, where, count * sizeof word, [&] { std::fill_n(static_cast<Word*>(to), count, word); });
}

/// CUDA_MEMCPY2D, with unified addresses.
struct copy_2d {
  struct side {
    std::size_t x;
    std::size_t y;
    int type;
    void* host;
    char* address;
    void* array;
    std::size_t pitch;
  };
  side from;
  side to;
  std::size_t row_bytes;
  std::size_t rows;
};

} // namespace

std::size_t falx::test::fake_driver::allocated_bytes(int gpu) {
  const std::scoped_lock lock(state().mutex);
  return bytes_on(gpu);
}

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
extern "C" {

int cuMemAlloc_v2(void** memory, std::size_t bytes) { return allocate(__func__, memory, bytes, true); }
int cuMemAllocAsync(void** memory, std::size_t bytes, stream*) { return allocate(__func__, memory, bytes, true, true); }
int cuMemAllocManaged(void** memory, std::size_t bytes, unsigned) { return allocate(__func__, memory, bytes, false); }
int cuMemHostAlloc(void** memory, std::size_t bytes, unsigned) { return allocate(__func__, memory, bytes, false); }
int cuMemFree_v2(void* memory) { return release(__func__, memory); }
int cuMemFreeAsync(void* memory, stream*) { return release(__func__, memory); }
int cuMemFreeHost(void* memory) { return release(__func__, memory); }

int cuMemGetInfo_v2(std::size_t* left, std::size_t* all) {
  return serve_in_context(__func__, [&](call&) {
    *all = memory_bytes;
    *left = memory_bytes - bytes_on(current->gpu);
  });
}

/// Says only whether the memory is the driver's.
int cuPointerGetAttribute(void*, int, const char* address) {
  return serve(__func__, [&](call&) {
    const auto below = blocks().lower_bound(address);
    return below != blocks().end() && static_cast<std::size_t>(address - below->first) < below->second.bytes
               ? success
               : invalid_value;
  });
}

int cuMemcpyAsync(void* to, const void* from, std::size_t bytes, stream* where) {
  return operate(__func__, where, bytes, [&] { std::memmove(to, from, bytes); });
}

int cuMemcpy(void* to, const void* from, std::size_t bytes) {
  return operate(__func__, nullptr, bytes, [&] { std::memmove(to, from, bytes); });
}

int cuMemcpy2DAsync_v2(const copy_2d* copy, stream* where) {
  if (copy->row_bytes > std::min(copy->from.pitch, copy->to.pitch)) return invalid_value;
  return operate(__func__, where, copy->row_bytes * copy->rows, [&] {
    for (std::size_t row = 0; row < copy->rows; ++row)
      std::memmove(copy->to.address + row * copy->to.pitch, copy->from.address + row * copy->from.pitch,
                   copy->row_bytes);
  });
}

int cuMemsetD8Async(void* to, unsigned char word, std::size_t count, stream* where) {
  return set(__func__, to, word, count, where);
}
int cuMemsetD16Async(void* to, unsigned short word, std::size_t count, stream* where) {
  return set(__func__, to, word, count, where);
}
int cuMemsetD32Async(void* to, unsigned word, std::size_t count, stream* where) {
  return set(__func__, to, word, count, where);
}

int cuMemPrefetchAsync(const void*, std::size_t bytes, int, stream* where) {
  return operate(__func__, where, bytes, [] {});
}
int cuMemAdvise(const void*, std::size_t, int, int) {
  return serve_in_context(__func__, [](call&) {});
}

int cuTexObjectCreate(std::uint64_t* texture, const void*, const void*, const void*) {
  static std::uint64_t made = 0;
  return serve_in_context(__func__, [&](call&) { *texture = ++made; });
}

int cuTexObjectDestroy(std::uint64_t) {
  return serve_in_context(__func__, [](call&) {});
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
