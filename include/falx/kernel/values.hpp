// The value types of SYCL, the built-in functions and the atomics.
#pragma once

#include <falx/core/half.hpp>
#include <falx/core/span.hpp>
#include <falx/kernel/atomic_ref.hpp>
#include <falx/kernel/builtins/math.hpp>
