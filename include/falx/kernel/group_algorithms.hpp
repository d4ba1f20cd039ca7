// The group functions and group algorithms of SYCL 2020.
#pragma once

#include <falx/kernel/group_functions.hpp>
#include <falx/kernel/group_reduce_scan.hpp>
#include <falx/kernel/joint_algorithms.hpp>
