#include <falx/runtime/kernel.hpp>

#include <cstring>
#include <string_view>

namespace falx::detail {

std::shared_ptr<void> adopt_object(void* object, void (*destroy)(void*)) { return {object, destroy}; }

std::shared_ptr<void> share_bytes(const void* object, std::size_t bytes) {
  constexpr std::size_t unit = sizeof(std::max_align_t);
  std::shared_ptr<void> copy = std::make_shared_for_overwrite<std::max_align_t[]>((bytes + unit - 1) / unit);
  std::memcpy(copy.get(), object, bytes);
  return copy;
}

std::string kernel_name(const char* signature) {
  constexpr std::string_view before = "Name = "; // both compilers end the signature with "Name = T]"
  const std::string_view text = signature;
  const std::size_t start = text.find(before) + before.size();
  return std::string(text.substr(start, text.rfind(']') - start));
}

} // namespace falx::detail
