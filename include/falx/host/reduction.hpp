// Reduction variables for parallel_for.
#pragma once

#include <falx/host/reduction/interface.hpp>
#include <falx/host/reduction/legacy.hpp>
#include <falx/host/reduction/parallel_for.hpp>
