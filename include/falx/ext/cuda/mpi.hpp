// Asks the MPI library whether it is CUDA-aware.
#pragma once

#include <falx/runtime/device.hpp>

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace falx::detail::mpi {

/// Whether MPI takes pointers to the memory of `owner`.
inline bool library_reaches([[maybe_unused]] const device& owner) {
#if (defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  return owner.backend == sycl::backend::ext_oneapi_cuda && MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

} // namespace falx::detail::mpi
