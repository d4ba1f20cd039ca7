// The group functions and group algorithms of SYCL 2020.
#pragma once

#include <falx/kernel/groups/group_functions.hpp>
#include <falx/kernel/groups/group_reduce_scan.hpp>
#include <falx/kernel/groups/joint_algorithms.hpp>
