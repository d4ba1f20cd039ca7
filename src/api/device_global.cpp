#include "api/device_global.hpp"

#include "api/service_queues.hpp"

#include <falx/api/handler.hpp>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

namespace falx::detail {
namespace {

std::byte* memory_on(const device& gpu, std::uint64_t key, std::size_t bytes) {
  static std::mutex mutex;
  static auto& variables = *new std::map<std::pair<const device*, std::uint64_t>,
                                         std::shared_ptr<std::byte>>; // as long-lived as the variables
  const std::scoped_lock lock(mutex);
  std::shared_ptr<std::byte>& memory = variables[{&gpu, key}];
  if (!memory) {
    auto fresh = allocate_patiently(gpu, bytes);
    transfer_now(gpu, fill_action{fresh.get(), {std::byte{}}, bytes});
    memory = std::move(fresh);
  }
  return memory.get();
}

} // namespace

std::vector<global_binding> bindings_for(const char* ptx, const device& gpu) {
  constexpr std::string_view prefix = "__falx_device_global_";
  const std::string_view text = ptx;
  std::vector<global_binding> bindings;
  for (std::size_t at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at + 1)) {
    char* end = nullptr;
    const std::uint64_t key = std::strtoull(ptx + at + prefix.size(), &end, 10);
    const std::size_t bytes = std::strtoull(end + 1, &end, 10);
    const std::string symbol(ptx + at, static_cast<const char*>(end));
    if (std::ranges::count(bindings, symbol, &global_binding::symbol) == 0)
      bindings.push_back({symbol, offsetof(global_header, on_gpu), memory_on(gpu, key, bytes)});
  }
  return bindings;
}

void* locate_global(const device& where, const global_header& header, const void* on_cpu, std::size_t offset,
                    std::size_t bytes) {
  if (offset > header.bytes || bytes > header.bytes - offset)
    fail(sycl::errc::invalid,
         "copy: %zu bytes at offset %zu are outside a device_global of %zu bytes; use a smaller count or offset", bytes,
         offset, header.bytes);
  // NOLINTNEXTLINE(*-const-cast): the bytes are mutable
  return (!where.runs_host_code() ? memory_on(where, header.key, header.bytes)
                                  : static_cast<std::byte*>(const_cast<void*>(on_cpu))) +
         offset;
}

} // namespace falx::detail
