#include "runtime/images/files.hpp"

#include "runtime/images/kernel_table.hpp"

#include <falx/core/exception.hpp>
#include <falx/runtime/memory.hpp>
#include <falx/runtime/queue.hpp>

#include <algorithm>
#include <cassert>
#include <map>
#include <mutex>
#include <string_view>

namespace falx::detail {
namespace {

struct registration {
  std::uint64_t number;
  std::span<const device_variable> variables;
};

using variable_copies = std::map<const device*, std::shared_ptr<std::byte>>;

struct file_registry {
  std::mutex mutex;
  std::uint64_t count = 0;
  std::map<const device_file*, registration> files;
  std::map<const void*, variable_copies> copies; ///< by the host's object
  /// Those of withdrawn files. Files are withdrawn at exit too, when a device's driver may be gone.
  std::vector<variable_copies> abandoned;
};

file_registry& program_files() {
  static auto& instance = *new file_registry; // outlives the program's static objects
  return instance;
}

std::shared_ptr<std::byte> copy_first_value(const device& where, const device_variable& variable) {
  std::shared_ptr<std::byte> memory = allocate_temporary(where, variable.bytes);
  queue_options options;
  options.handler = [](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); };
  const std::shared_ptr<command_queue> queue = make_queue(where, std::move(options));
  const std::byte* first_value = static_cast<const std::byte*>(variable.object) + variable.bytes;
  wait(*submit(*queue, copy_action{memory.get(), first_value, variable.bytes}));
  report_errors(*queue);
  return memory;
}

} // namespace

void register_file(const device_file& file, const device_variable* variables) {
  for (const device_image& each : file.images) offer_format(each.format);
  const std::scoped_lock lock(program_files().mutex);
  program_files().files[&file] = {++program_files().count, {variables, file.variables.size}};
}

void withdraw_file(const device_file& file) {
  file_registry& known = program_files();
  const std::scoped_lock lock(known.mutex);
  const auto withdrawn = known.files.extract(&file);
  assert(withdrawn);
  for (const device_variable& variable : withdrawn.mapped().variables) {
    const auto has_it = [&](const auto& other) {
      return std::ranges::count(other.second.variables, variable.object, &device_variable::object) > 0;
    };
    if (known.copies.contains(variable.object) && std::ranges::none_of(known.files, has_it))
      known.abandoned.push_back(std::move(known.copies.extract(variable.object).mapped()));
  }
}

std::vector<const device_image*> exports_for(const device& where) {
  const std::scoped_lock lock(program_files().mutex);
  std::vector<const device_image*> found;
  for (const auto& [file, registered] : program_files().files)
    if (const device_image* image = best_image(file->exports, where)) found.push_back(image);
  return found;
}

std::uint64_t registration_of(const device_file& file) {
  const std::scoped_lock lock(program_files().mutex);
  const auto found = program_files().files.find(&file);
  return found != program_files().files.end() ? found->second.number : 0;
}

device_variable find_variable(const char* symbol) {
  const std::scoped_lock lock(program_files().mutex);
  for (const auto& [file, registered] : program_files().files)
    for (std::size_t i = 0; i < file->variables.size; ++i)
      if (std::string_view(file->variables.first[i]) == symbol && registered.variables[i].object != nullptr)
        return registered.variables[i];
  fail(sycl::errc::build, "A kernel uses a device_global that the host's code does not define. Define it in one of the "
                          "program's files, outside any #ifdef __SYCL_DEVICE_ONLY__.");
}

std::byte* locate_variable(const device& where, const device_variable& variable) {
  if (where.runs_host_code()) // NOLINTNEXTLINE(*-const-cast): the bytes are mutable
    return static_cast<std::byte*>(const_cast<void*>(variable.object));
  const std::scoped_lock lock(program_files().mutex);
  std::shared_ptr<std::byte>& memory = program_files().copies[variable.object][&where];
  if (!memory) memory = copy_first_value(where, variable);
  return memory.get();
}

} // namespace falx::detail
