// Ranges that are spread over the ranks of an MPI communicator. Build with falx++ --falx-mpi.
#pragma once

#include <falx/core/hide_macros.inc>

#include <sycl/sycl.hpp>

#include <falx/mpi/communicator.hpp>
#include <falx/mpi/distributed_vector.hpp>
#include <falx/mpi/elementwise.hpp>
#include <falx/mpi/numeric.hpp>
#include <falx/mpi/scatter_gather.hpp>
#include <falx/mpi/sort.hpp>
#include <falx/mpi/views.hpp>

#include <falx/core/restore_macros.inc>
