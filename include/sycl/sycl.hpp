// SYCL 2020, with the extensions that Falx provides.
#pragma once

#include <falx/core/hide_macros.inc>

#include <falx/core/config.hpp>
#include <falx/core/exception.hpp>
#include <falx/core/functional.hpp>
#include <falx/kernel/item.hpp>
#include <falx/kernel/kernel_error.hpp>
#include <falx/kernel/nd_item.hpp>
#include <falx/kernel/this_work_item.hpp>

#include <falx/api/api.hpp>
#include <falx/api/reduction.hpp>
#include <falx/ext/accessor_properties/accessor_properties.hpp>
#include <falx/ext/architecture/if_architecture.hpp>
#include <falx/ext/async_alloc/async_alloc.hpp>
#include <falx/ext/bindless_images/bindless_images.hpp>
#include <falx/ext/clock/clock.hpp>
#include <falx/ext/cuda/interop.hpp>
#include <falx/ext/cuda/ldg.hpp>
#include <falx/ext/current_device/current_device.hpp>
#include <falx/ext/device_info/device_info.hpp>
#include <falx/ext/dot_accumulate/dot_accumulate.hpp>
#include <falx/ext/enqueue_functions/enqueue_functions.hpp>
#include <falx/ext/filter_selector/filter_selector.hpp>
#include <falx/ext/graph/graph.hpp>
#include <falx/ext/group_load_store/group_load_store.hpp>
#include <falx/ext/group_sort/group_sort.hpp>
#include <falx/ext/groups/groups.hpp>
#include <falx/ext/launch_queries/launch_queries.hpp>
#include <falx/ext/matrix/matrix.hpp>
#include <falx/ext/matrix/queries.hpp>
#include <falx/ext/native_math/native_math.hpp>
#include <falx/ext/opencl/interop.hpp>
#include <falx/ext/prefetch/prefetch.hpp>
#include <falx/ext/queue/queue.hpp>
#include <falx/ext/root_group/root_group.hpp>
#include <falx/ext/usm_address_spaces/usm_address_spaces.hpp>
#include <falx/ext/values.hpp>
#include <falx/ext/weak_object/weak_object.hpp>
#include <falx/ext/work_group_memory/scratch_memory.hpp>
#include <falx/ext/work_group_memory/work_group_memory.hpp>
#include <falx/ext/work_group_memory/work_group_static.hpp>
#include <falx/ext/work_item_queries/work_item_queries.hpp>
#include <falx/kernel/groups/group_algorithms.hpp>
#include <falx/kernel/values.hpp>
#include <falx/target/external.hpp>

#include <falx/core/restore_macros.inc>
