#include "api/kernel_id.hpp"

#include "api/kernel_attributes.hpp"

#include <falx/api/internals.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

namespace falx::detail {
namespace {

struct kernel_list {
  std::mutex mutex;
  std::multimap<const kernel_record*, const kernel_definition*> definitions;
  std::map<const kernel_record*, std::string> names; ///< those that were asked for
};

kernel_list& kernels() {
  static auto& list = *new kernel_list; // outlives every definition
  return list;
}

} // namespace

kernel_definition::kernel_definition(const kernel_record& name, const kernel_attributes& stated, format_set images,
                                     bool with_kernel_handler) noexcept
    : record(&name), attributes(&stated), formats(images), takes_kernel_handler(with_kernel_handler) {
  const std::scoped_lock lock(kernels().mutex);
  kernels().definitions.emplace(record, this);
}

kernel_definition::~kernel_definition() {
  const std::scoped_lock lock(kernels().mutex);
  const auto [first, last] = kernels().definitions.equal_range(record);
  kernels().definitions.erase(std::find_if(first, last, [this](const auto& entry) { return entry.second == this; }));
  kernels().names.erase(record);
}

const kernel_record& require_defined(const kernel_record& name) {
  const std::scoped_lock lock(kernels().mutex);
  if (!kernels().definitions.contains(&name))
    fail(sycl::errc::runtime,
         "get_kernel_id: the program has no kernel named %s; give the name of one that it launches",
         kernel_name(name.signature).c_str());
  return name;
}

kernel_traits traits_of(const sycl::kernel_id& kernel) {
  const std::scoped_lock lock(kernels().mutex);
  kernel_traits traits;
  for (auto [entry, last] = kernels().definitions.equal_range(&internals::record(kernel)); entry != last; ++entry)
    traits = {traits.formats | entry->second->formats,
              traits.takes_kernel_handler || entry->second->takes_kernel_handler, *entry->second->attributes};
  return traits;
}

bool uses_sub_groups_of(std::size_t size) {
  const std::scoped_lock lock(kernels().mutex);
  return std::ranges::any_of(kernels().definitions,
                             [&](const auto& entry) { return entry.second->attributes->sub_group_size == size; });
}

} // namespace falx::detail

namespace sycl {

using falx::detail::kernels;

const char* kernel_id::get_name() const noexcept {
  const std::scoped_lock lock(kernels().mutex);
  std::string& name = kernels().names[m_record];
  if (name.empty()) name = falx::detail::kernel_name(m_record->signature);
  return name.c_str();
}

std::vector<kernel_id> get_kernel_ids() {
  const std::scoped_lock lock(kernels().mutex);
  std::vector<kernel_id> ids;
  for (const auto& [record, definition] : kernels().definitions)
    if (ids.empty() || ids.back() != kernel_id(*record)) ids.emplace_back(*record);
  return ids;
}

bool is_compatible(const std::vector<kernel_id>& kernels, const device& where) {
  return std::ranges::all_of(kernels, [&](const kernel_id& kernel) {
    const falx::detail::kernel_traits traits = falx::detail::traits_of(kernel);
    const falx::detail::device& facts = falx::detail::device_of(where);
    return contains(traits.formats, facts.format) && falx::detail::obstacle_to(traits.attributes, facts).empty();
  });
}

} // namespace sycl
