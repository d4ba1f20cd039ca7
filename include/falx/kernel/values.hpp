// The value types of SYCL, the built-in functions and the atomics.
#pragma once

#include <falx/core/aliases.hpp>
#include <falx/core/half.hpp>
#include <falx/core/identities.hpp>
#include <falx/core/marray.hpp>
#include <falx/core/multi_ptr.hpp>
#include <falx/core/span.hpp>
#include <falx/core/vec.hpp>
#include <falx/kernel/address_space_cast.hpp>
#include <falx/kernel/atomic.hpp>
#include <falx/kernel/atomic_ref.hpp>
#include <falx/kernel/builtins/common.hpp>
#include <falx/kernel/builtins/geometric.hpp>
#include <falx/kernel/builtins/integer.hpp>
#include <falx/kernel/builtins/math.hpp>
#include <falx/kernel/builtins/relational.hpp>
