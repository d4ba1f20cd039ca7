// sycl::exception and its error codes.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace sycl {

class context;

enum class errc {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

const std::error_category& sycl_category() noexcept;
std::error_code make_error_code(errc code) noexcept;

class exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& what_arg = {});
  exception(int value, const std::error_category& category, const std::string& what_arg = {});
  exception(context owner, std::error_code code, const std::string& what_arg = {});
  exception(context owner, int value, const std::error_category& category, const std::string& what_arg = {});

  const std::error_code& code() const noexcept { return m_code; }
  const std::error_category& category() const noexcept { return m_code.category(); }
  const char* what() const noexcept override;

  bool has_context() const noexcept { return m_context != nullptr; }
  context get_context() const;

private:
  std::error_code m_code;
  std::shared_ptr<const std::string> m_text; // shared, so that a copy cannot throw
  std::shared_ptr<const context> m_context;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = std::vector<value_type>::const_iterator;
  using const_iterator = iterator;

  exception_list() = default;
  explicit exception_list(std::vector<value_type> errors) : m_errors(std::move(errors)) {}

  size_type size() const { return m_errors.size(); }
  iterator begin() const { return m_errors.begin(); }
  iterator end() const { return m_errors.end(); }

private:
  std::vector<value_type> m_errors;
};

using async_handler = std::function<void(exception_list)>;

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace falx::detail {

/// Throws a sycl::exception whose text is formatted as by printf. State the call, the value, the limit and the remedy.
[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void fail(sycl::errc code, const char* format, ...);

} // namespace falx::detail
