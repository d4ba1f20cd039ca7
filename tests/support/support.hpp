// Helpers that all tests share. They use standard SYCL alone.
#pragma once

#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <cstddef>
#include <exception>
#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace falx::test {

inline void rethrow_first(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

/// A queue on the default device, which FALX_DEVICE chooses. wait_and_throw() throws its asynchronous errors.
inline sycl::queue make_queue(const sycl::property_list& properties = {}) {
  return sycl::queue(sycl::default_selector_v, rethrow_first, properties);
}

/// An array from malloc_device. Its transfers wait for all work of the queue before, and are complete on return.
template <class T> class device_array {
public:
  /// The elements have no values yet.
  device_array(const sycl::queue& queue, std::size_t size)
      : m_queue(queue), m_size(size), m_data(sycl::malloc_device<T>(size, m_queue)) {
    if (m_data == nullptr && size != 0) throw std::bad_alloc();
  }

  device_array(const sycl::queue& queue, const std::vector<T>& values) : device_array(queue, values.size()) {
    upload(values);
  }

  device_array(const sycl::queue& queue, std::size_t size, const T& value)
      : device_array(queue, std::vector<T>(size, value)) {}

  device_array(const device_array&) = delete;
  device_array& operator=(const device_array&) = delete;

  ~device_array() {
    m_queue.wait();
    sycl::free(m_data, m_queue);
  }

  T* data() const { return m_data; }
  T* begin() const { return m_data; }
  T* end() const { return m_data + m_size; }
  std::size_t size() const { return m_size; }

  void upload(const std::vector<T>& values) {
    ASSERT_EQ(values.size(), m_size);
    transfer(m_data, values.data());
  }

  std::vector<T> read() const {
    std::vector<T> values(m_size);
    transfer(values.data(), m_data);
    return values;
  }

private:
  void transfer(void* to, const void* from) const {
    m_queue.wait_and_throw();
    m_queue.memcpy(to, from, m_size * sizeof(T)).wait_and_throw();
  }

  mutable sycl::queue m_queue;
  std::size_t m_size;
  T* m_data;
};

/// Whether `action` throws a sycl::exception with `code`, whose message holds each of `parts`:
///
///     EXPECT_TRUE(throws(sycl::errc::nd_range, {"100", "32"}, [&] { launch(100, 32); }));
template <class Action>
::testing::AssertionResult throws(sycl::errc code, std::initializer_list<std::string_view> parts, Action&& action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    const std::string message = error.what();
    if (error.code() != code)
      return ::testing::AssertionFailure() << "the code is '" << error.code().message() << "': " << message;
    for (const std::string_view part : parts)
      if (message.find(part) == std::string::npos)
        return ::testing::AssertionFailure() << "'" << part << "' is not in: " << message;
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

} // namespace falx::test
