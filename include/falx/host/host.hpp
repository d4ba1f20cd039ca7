// The classes that a program uses to choose a device, to hold data and to launch kernels.
#pragma once

#include <falx/host/accessor.hpp>
#include <falx/host/buffer.hpp>
#include <falx/host/device_copyable.hpp>
#include <falx/host/features.hpp>
#include <falx/host/images.hpp>
#include <falx/host/internals.hpp>
#include <falx/host/kernel.hpp>
#include <falx/host/local_accessor.hpp>
#include <falx/host/queue.hpp>
#include <falx/host/selectors.hpp>
#include <falx/host/stream.hpp>
#include <falx/host/usm.hpp>
#include <falx/host/usm_allocator.hpp>
#include <falx/kernel/attributes.hpp>
#include <falx/kernel/group_local_memory.hpp>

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
