// The classes that a program uses to choose a device, to hold data and to launch kernels.
#pragma once

#include <falx/host/internals.hpp>
#include <falx/host/local_accessor.hpp>
#include <falx/host/queue.hpp>
#include <falx/host/selectors.hpp>
#include <falx/host/usm.hpp>
#include <falx/host/usm_allocator.hpp>
