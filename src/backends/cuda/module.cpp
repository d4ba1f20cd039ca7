#include "backends/cuda/module.hpp"

#include "api/device_global.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <tuple>

namespace falx::detail {
namespace cuda {
namespace {

struct image_table {
  std::mutex mutex;
  std::set<const device_image*> exporters;
  std::map<std::tuple<const device_image*, const gpu*, unsigned>, loaded_module> modules;
};

image_table& images() {
  static auto& instance = *new image_table; // outlives the program's static objects
  return instance;
}

/// One run of the driver's PTX compiler.
class compilation {
public:
  compilation(const gpu& where, unsigned max_registers)
      : m_where(where), m_values{m_log.data(), as_option(m_log.size() - 1), as_option(max_registers)},
        m_count(max_registers == 0 ? 2 : 3) {}

  module_handle load(const void* code) {
    module_handle loaded = nullptr;
    expect(driver.module_load(&loaded, code, m_count, m_options.data(), m_values.data()));
    return loaded;
  }

  module_handle link(const std::set<const device_image*>& parts) {
    link_handle state = nullptr;
    expect(driver.link_create(m_count, m_options.data(), m_values.data(), &state));
    const std::unique_ptr<link_tag, result (*)(link_handle)> owner(state, driver.link_destroy);
    for (const device_image* part : parts)
      expect(driver.link_add(state, jit_input::ptx, part->ptx, std::strlen(part->ptx) + 1, "falx", m_count - 2,
                             &m_options[2], &m_values[2]));
    void* cubin = nullptr;
    std::size_t bytes = 0;
    expect(driver.link_complete(state, &cubin, &bytes));
    return load(cubin);
  }

private:
  static void* as_option(std::size_t number) { return std::bit_cast<void*>(number); }

  void expect(result code) const {
    if (code == result::success) return;
    if (m_log[0] == '\0') fail_in_driver(code, "loading the program's GPU code");
    fail(sycl::errc::build,
         "The program's GPU code cannot be loaded on %s: %s. Build it with --falx-targets=cpu,cuda:sm_%u, and every "
         "SYCL_EXTERNAL function that it calls too. The driver says: %s",
         m_where.name.c_str(), describe(code).c_str(), m_where.architecture, m_log.data());
  }

  const gpu& m_where;
  std::array<char, 4096> m_log{};
  std::array<jit_option, 3> m_options{jit_option::error_log, jit_option::error_log_bytes, jit_option::max_registers};
  std::array<void*, 3> m_values;
  unsigned m_count;
};

/// Machine code runs on later GPUs of the same major version.
bool has_cubin_for(const device_image& image, const gpu& where) {
  return image.cubin != nullptr && image.cubin_architecture / 10 == where.architecture / 10 &&
         image.cubin_architecture <= where.architecture;
}

std::set<const device_image*> parts_of(const device_image& image) {
  std::set<const device_image*> parts{&image};
  if (image.imports) parts.insert(images().exporters.begin(), images().exporters.end());
  return parts;
}

module_handle compile(const gpu& where, const device_image& image, unsigned max_registers) {
  where.activate();
  compilation run(where, max_registers);
  if (image.imports) return run.link(parts_of(image));
  // A driver older than the toolkit refuses its machine code, but may still read the PTX.
  module_handle loaded = nullptr;
  if (max_registers == 0 && has_cubin_for(image, where) &&
      driver.module_load(&loaded, image.cubin, 0, nullptr, nullptr) == result::success)
    return loaded;
  return run.load(image.ptx);
}

/// Points the module's copy of each device_global at that variable's one place on the GPU.
void bind_globals(module_handle loaded, const gpu& where, const device_image& part) {
  constexpr const char* binding = "binding a device_global";
  for (const global_binding& each : bindings_for(part.ptx, where)) {
    where.activate();
    std::byte* variable = nullptr;
    if (driver.module_global(&variable, nullptr, loaded, each.symbol.c_str()) != result::success) continue;
    check(driver.copy_now(variable + each.offset, static_cast<const void*>(&each.memory), sizeof each.memory), binding);
    check(driver.stream_wait(nullptr), binding); // the copy may return before it lands
  }
}

} // namespace

loaded_module load_module(const gpu& where, const device_image& image, unsigned max_registers) {
  const std::scoped_lock lock(images().mutex);
  loaded_module& known = images().modules[{&image, &where, max_registers}];
  if (known.handle != nullptr) return known;
  const loaded_module loaded{compile(where, image, max_registers),
                             std::strstr(image.ptx, "// falx: can fail") != nullptr};
  for (const device_image* part : parts_of(image)) bind_globals(loaded.handle, where, *part);
  return known = loaded;
}

} // namespace cuda

void register_image(const device_image& image) {
  const std::scoped_lock lock(cuda::images().mutex);
  if (image.exports) cuda::images().exporters.insert(&image);
}

void withdraw_image(const device_image& image) {
  const std::scoped_lock lock(cuda::images().mutex);
  cuda::images().exporters.erase(&image);
  std::erase_if(cuda::images().modules, [&](const auto& entry) { return std::get<0>(entry.first) == &image; });
}

} // namespace falx::detail
