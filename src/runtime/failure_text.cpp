#include "runtime/failure_text.hpp"

#include <falx/runtime/kernel.hpp>

#include <array>

namespace falx::detail {

std::string describe(const item_name& item) {
  if (item.range_item != item_name::none) return "work-item " + std::to_string(item.range_item);
  if (item.local_linear_id == item_name::none) return {};

  std::array<std::size_t, 3> global{};
  std::size_t dimensions = 1; // leading dimensions of size 1 are left out
  for (std::size_t axis = 0, rest = item.local_linear_id; axis < 3; rest /= item.local_range[axis++]) {
    global[axis] = item.offset[axis] + (item.group[axis] * item.local_range[axis]) + (rest % item.local_range[axis]);
    if (item.group_range[axis] * item.local_range[axis] > 1) dimensions = axis + 1;
  }
  std::string id;
  for (std::size_t axis = dimensions; axis-- > 0;) id += std::to_string(global[axis]) + (axis > 0 ? ", " : "");
  const std::size_t group =
      (((item.group[2] * item.group_range[1]) + item.group[1]) * item.group_range[0]) + item.group[0];
  return "work-item " + (dimensions > 1 ? "{" + id + "}" : id) + " (item " + std::to_string(item.local_linear_id) +
         " of work-group " + std::to_string(group) + ")";
}

std::string describe_line(const char* file, unsigned line) {
  return file == nullptr || *file == '\0' ? "" : std::string(file) + ":" + std::to_string(line);
}

sycl::exception kernel_failure(const char* signature, const item_name& item, const std::string& line,
                               const std::string& text) {
  std::string message = line.empty() ? text : line + ": " + text;
  if (signature != nullptr) {
    const std::string who = describe(item);
    message += "\n  in " + (who.empty() ? "" : who + " of ") + "kernel " + kernel_name(signature);
  }
  return {sycl::errc::kernel, message};
}

} // namespace falx::detail
