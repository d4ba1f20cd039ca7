// The classes that a program uses to choose a device, to hold data and to launch kernels.
#pragma once

#include <falx/api/devices/selectors.hpp>
#include <falx/api/features.hpp>
#include <falx/api/images/images.hpp>
#include <falx/api/images/legacy.hpp>
#include <falx/api/internals.hpp>
#include <falx/api/kernel.hpp>
#include <falx/api/memory/accessor.hpp>
#include <falx/api/memory/buffer.hpp>
#include <falx/api/memory/device_copyable.hpp>
#include <falx/api/memory/local_accessor.hpp>
#include <falx/api/memory/usm.hpp>
#include <falx/api/memory/usm_allocator.hpp>
#include <falx/api/queue.hpp>
#include <falx/api/stream.hpp>
#include <falx/kernel/attributes.hpp>
#include <falx/kernel/groups/group_local_memory.hpp>

// Programs written for other implementations use these without including them.
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <unordered_map>

#ifdef FALX_DETAIL_DPCPP
#include <falx/api/dpcpp.hpp>
#endif
