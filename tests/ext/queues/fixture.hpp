#pragma once

#include "support/support.hpp"

namespace syclex = sycl::ext::oneapi::experimental;

using falx::test::device_array;
using falx::test::make_queue;
using falx::test::throws;
using sycl::errc;

constexpr sycl::property::queue::in_order in_order;

/// A command group that appends a decimal digit to `*number`, so the result spells the order of commands.
inline auto append_digit(int* number, int digit) {
  return [=](sycl::handler& commands) { commands.single_task([=] { *number = *number * 10 + digit; }); };
}
