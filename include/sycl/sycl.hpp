// SYCL 2020, with the extensions that Falx provides.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/exception.hpp>
#include <falx/core/functional.hpp>
#include <falx/kernel/item.hpp>
#include <falx/kernel/kernel_error.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/kernel/this_work_item.hpp>

#include <falx/api/api.hpp>
#include <falx/api/reduction.hpp>
#include <falx/ext/cuda/interop.hpp>
#include <falx/ext/groups/groups.hpp>
#include <falx/ext/values.hpp>
#include <falx/kernel/groups/group_algorithms.hpp>
#include <falx/kernel/values.hpp>
#include <falx/target/external.hpp>
