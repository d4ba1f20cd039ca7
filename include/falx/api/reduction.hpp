// Reduction variables for parallel_for.
#pragma once

#include <falx/api/reduction/interface.hpp>
#include <falx/api/reduction/legacy.hpp>
#include <falx/api/reduction/parallel_for.hpp>
