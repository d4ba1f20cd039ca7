#include <falx/runtime/kernel.hpp>

#include <string_view>

namespace falx::detail {

std::shared_ptr<void> adopt_object(void* object, void (*destroy)(void*)) { return {object, destroy}; }

std::string kernel_name(const char* signature) {
  constexpr std::string_view before = "Name = "; // both compilers end the signature with "Name = T]"
  const std::string_view text = signature;
  const std::size_t start = text.find(before) + before.size();
  return std::string(text.substr(start, text.rfind(']') - start));
}

} // namespace falx::detail
