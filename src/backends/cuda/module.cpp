#include "backends/cuda/module.hpp"

#include "runtime/images/files.hpp"

#include <array>
#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <tuple>
#include <vector>

namespace falx::detail::cuda {
namespace {

using image_list = std::vector<const device_image*>;

struct module_cache {
  std::mutex mutex;
  /// By the file's registration, the GPU and the limit on registers.
  std::map<std::tuple<std::uint64_t, const device_image*, const gpu*, unsigned, const char*>, module_handle> modules;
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

  module_handle link(const std::vector<std::string_view>& parts) {
    link_handle state = nullptr;
    expect(driver.link_create(m_count, m_options.data(), m_values.data(), &state));
    const std::unique_ptr<link_tag, result (*)(link_handle)> owner(state, driver.link_destroy);
    for (const std::string_view part : parts) // a zero byte follows each
      expect(driver.link_add(state, jit_input::ptx, part.data(), part.size() + 1, "falx", m_count - 2, &m_options[2],
                             &m_values[2]));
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

/// The place behind the brace that closes the first one after `from`.
std::size_t end_of_block(std::string_view code, std::size_t from) {
  int depth = 0;
  for (std::size_t at = from; at < code.size(); ++at) {
    if (code.substr(at, 2) == "//")
      at = std::min(code.find('\n', at), code.size());
    else if (code[at] == '{')
      ++depth;
    else if (code[at] == '}' && --depth == 0)
      return at + 1;
  }
  return code.size();
}

/// `code` without the kernels other than `symbol`, which are most of what the driver would compile.
std::string with_one_kernel(std::string_view code, std::string_view symbol) {
  constexpr std::string_view opening = "\n.visible .entry ";
  std::string kept;
  for (std::size_t begin = 0; (begin = code.find(opening)) != std::string_view::npos;) {
    const std::string_view name = code.substr(begin + opening.size(), code.find('(', begin) - begin - opening.size());
    const std::size_t end = end_of_block(code, begin);
    kept += code.substr(0, name == symbol ? end : begin);
    code.remove_prefix(end);
  }
  return kept += code;
}

module_handle compile(const gpu& where, const image_list& parts, register_limit limit) {
  const device_image& image = *parts.back();
  where.activate();
  compilation run(where, limit.registers);
  std::vector<std::string_view> texts;
  for (const device_image* part : parts) texts.emplace_back(part->code.first, part->code.size);
  std::string shortened;
  if (limit.registers != 0) texts.back() = shortened = with_one_kernel(texts.back(), limit.kernel);
  if (image.imports) return run.link(texts);
  // A driver older than the toolkit refuses its machine code, but may still read the PTX.
  module_handle loaded = nullptr;
  if (limit.registers == 0 && has_machine_code_for(image, where) &&
      driver.module_load(&loaded, image.machine_code.first, 0, nullptr, nullptr) == result::success)
    return loaded;
  return run.load(texts.back().data());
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

module_handle load_module(const gpu& where, const device_file& file, const device_image& image, register_limit limit) {
  static auto& cache = *new module_cache; // outlives the program's static objects
  const std::scoped_lock lock(cache.mutex);
  module_handle& known = cache.modules[{registration_of(file), &image, &where, limit.registers,
                                        limit.registers != 0 ? limit.kernel : nullptr}];
  if (known != nullptr) return known;

  image_list parts = image.imports ? exports_for(where) : image_list();
  parts.push_back(&image);
  module_handle loaded = compile(where, parts, limit);
  for (const device_image* part : parts)
    for (const char* symbol : part->variables) bind_variable(loaded, where, symbol);
  return known = loaded;
}

} // namespace falx::detail::cuda
