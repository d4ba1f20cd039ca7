// SYCL 2020, with the extensions that Falx provides.
#pragma once

#include <falx/core/config.hpp>
#include <falx/core/exception.hpp>
#include <falx/core/functional.hpp>
#include <falx/kernel/item.hpp>
#include <falx/kernel/kernel_error.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/kernel/this_work_item.hpp>

#include <falx/ext/groups.hpp>
#include <falx/ext/values.hpp>
#include <falx/host/host.hpp>
#include <falx/host/reduction.hpp>
#include <falx/kernel/group_algorithms.hpp>
#include <falx/kernel/values.hpp>
#include <falx/target/external.hpp>
