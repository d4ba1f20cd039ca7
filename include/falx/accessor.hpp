// Tagged accessors: light views that carry their access rights in their type.
#pragma once

#include <falx/core/hide_macros.inc>

#include <sycl/sycl.hpp>

#include <falx/ext/accessor/access.hpp>
#include <falx/ext/accessor/memory_objects.hpp>
#include <falx/ext/accessor/modes.hpp>
#include <falx/ext/accessor/tagged_accessor.hpp>

#include <falx/core/restore_macros.inc>
