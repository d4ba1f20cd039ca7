// The value types of SYCL, the built-in functions and the atomics.
#pragma once

#include <falx/core/identities.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/span.hpp>
#include <falx/core/values/aliases.hpp>
#include <falx/core/values/half.hpp>
#include <falx/core/values/marray.hpp>
#include <falx/core/values/vec.hpp>
#include <falx/kernel/address_space_cast.hpp>
#include <falx/kernel/atomics/atomic.hpp>
#include <falx/kernel/atomics/atomic_ref.hpp>
#include <falx/kernel/builtins/common.hpp>
#include <falx/kernel/builtins/geometric.hpp>
#include <falx/kernel/builtins/integer.hpp>
#include <falx/kernel/builtins/math.hpp>
#include <falx/kernel/builtins/relational.hpp>
