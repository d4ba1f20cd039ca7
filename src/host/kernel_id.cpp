#include <falx/host/kernel_id.hpp>

#include <map>
#include <mutex>
#include <string>

namespace falx::detail {
namespace {

struct kernel_list {
  std::mutex mutex;
  std::map<const kernel_record*, std::string> names; ///< a name is empty until it is asked for
};

kernel_list& kernels() {
  static auto* const list = new kernel_list; // outlives every record
  return *list;
}

} // namespace

kernel_record::kernel_record(const char* name_signature) noexcept : signature(name_signature) {
  const std::scoped_lock lock(kernels().mutex);
  kernels().names.try_emplace(this);
}

kernel_record::~kernel_record() {
  const std::scoped_lock lock(kernels().mutex);
  kernels().names.erase(this);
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
  ids.reserve(kernels().names.size());
  for (const auto& [record, name] : kernels().names) ids.emplace_back(*record);
  return ids;
}

} // namespace sycl
