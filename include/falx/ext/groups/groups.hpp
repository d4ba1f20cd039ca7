// The extensions to groups and their algorithms.
#pragma once

#include <falx/ext/groups/khr_interface.hpp>
#include <falx/ext/groups/non_uniform.hpp>
#include <falx/ext/groups/partition.hpp>
#include <falx/ext/groups/scratchpad.hpp>
#include <falx/ext/groups/sub_group_mask.hpp>
