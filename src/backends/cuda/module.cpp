#include "backends/cuda/module.hpp"

#include "runtime/images/files.hpp"

#include <array>
#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

namespace falx::detail::cuda {
namespace {

using image_list = std::vector<const device_image*>;

struct module_cache {
  std::mutex mutex;
  /// By the file's registration, the GPU and the limit on registers.
  std::map<std::tuple<std::uint64_t, const device_image*, const gpu*, unsigned>, module_handle> modules;
};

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

  module_handle link(const image_list& parts) {
    link_handle state = nullptr;
    expect(driver.link_create(m_count, m_options.data(), m_values.data(), &state));
    const std::unique_ptr<link_tag, result (*)(link_handle)> owner(state, driver.link_destroy);
    for (const device_image* part : parts)
      expect(driver.link_add(state, jit_input::ptx, part->code.first, part->code.size + 1, "falx", m_count - 2,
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
bool has_machine_code_for(const device_image& image, const gpu& where) {
  return image.machine_code.size != 0 && image.architecture / 10 == where.architecture / 10;
}

module_handle compile(const gpu& where, const image_list& parts, unsigned max_registers) {
  const device_image& image = *parts.back();
  where.activate();
  compilation run(where, max_registers);
  if (image.imports) return run.link(parts);
  // A driver older than the toolkit refuses its machine code, but may still read the PTX.
  module_handle loaded = nullptr;
  if (max_registers == 0 && has_machine_code_for(image, where) &&
      driver.module_load(&loaded, image.machine_code.first, 0, nullptr, nullptr) == result::success)
    return loaded;
  return run.load(image.code.first);
}

/// Points the module's pointer to a device_global at that variable's one place on the GPU.
void bind_variable(module_handle loaded, const gpu& where, const char* symbol) {
  constexpr const char* binding = "binding a device_global";
  std::byte* pointer = nullptr;
  const result found = driver.module_global(&pointer, nullptr, loaded, symbol);
  if (found == result::not_found) return; // the driver's linker has dropped the functions that use it
  check(found, binding);
  const std::byte* memory = locate_variable(where, find_variable(symbol));
  where.activate();
  check(driver.copy_now(pointer, static_cast<const void*>(&memory), sizeof memory), binding);
  check(driver.stream_wait(nullptr), binding); // the copy may return before it lands
}

} // namespace

module_handle load_module(const gpu& where, const device_file& file, const device_image& image,
                          unsigned max_registers) {
  static auto& cache = *new module_cache; // outlives the program's static objects
  const std::scoped_lock lock(cache.mutex);
  module_handle& known = cache.modules[{registration_of(file), &image, &where, max_registers}];
  if (known != nullptr) return known;

  image_list parts = image.imports ? exports_for(where) : image_list();
  parts.push_back(&image);
  module_handle loaded = compile(where, parts, max_registers);
  for (const device_image* part : parts)
    for (const char* symbol : part->variables) bind_variable(loaded, where, symbol);
  return known = loaded;
}

} // namespace falx::detail::cuda
