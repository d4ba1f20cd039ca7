#include <falx/core/exception.hpp>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace sycl {
namespace {

class category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    static constexpr std::array names{"success",
                                      "runtime",
                                      "kernel",
                                      "accessor",
                                      "nd_range",
                                      "event",
                                      "kernel_argument",
                                      "build",
                                      "invalid",
                                      "memory_allocation",
                                      "platform",
                                      "profiling",
                                      "feature_not_supported",
                                      "kernel_not_supported",
                                      "backend_mismatch"};
    const auto index = static_cast<std::size_t>(value);
    return index < names.size() ? std::string("sycl::errc::") + names[index] : "unknown SYCL error";
  }
};

} // namespace

const std::error_category& sycl_category() noexcept {
  static const category instance;
  return instance;
}

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

exception::exception(std::error_code code, const std::string& what_arg)
    : m_code(code), m_text(std::make_shared<const std::string>(what_arg.empty() ? code.message() : what_arg)) {}

exception::exception(int value, const std::error_category& category, const std::string& what_arg)
    : exception(std::error_code(value, category), what_arg) {}

const char* exception::what() const noexcept { return m_text ? m_text->c_str() : ""; }

} // namespace sycl

namespace falx::detail {

void fail(sycl::errc code, const char* format, ...) { // NOLINT(*-variadic-functions): the compiler checks the format
  char* text = nullptr;
  std::va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) throw sycl::exception(code, format);
  const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
  throw sycl::exception(code, text);
}

} // namespace falx::detail
