// The specialization constants that a command group or a kernel bundle has given values.
#pragma once

#include <falx/kernel/kernel_handler.hpp>

#include <cstddef>
#include <vector>

namespace falx::detail {

struct constant_values {
  struct entry {
    constant_key key;
    std::vector<std::byte> value;
  };

  void set(constant_key key, const void* value, std::size_t bytes);
  /// Null if the constant has no value here.
  const void* find(constant_key key) const;

  std::vector<entry> entries;
};

} // namespace falx::detail
