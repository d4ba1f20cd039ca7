// The work of scheduling.cpp in CUDA. Each returns when its work is complete.
#pragma once

#include <cstddef>

namespace peers {

inline constexpr int spin_steps = 400000;

/// `launches` kernels of one thread that increment `count`.
void cuda_launches(int* count, std::size_t launches);

/// The same from a graph, which the first call makes for a `count`.
void cuda_graph(int* count, std::size_t launches);

/// For each of `values`, `spin_steps` dependent steps in a stream of its own.
void cuda_independent(float* values, std::size_t count);

void cuda_round_trip(char* back, char* on_device, const char* there, std::size_t bytes);
bool cuda_allocations(std::size_t count, std::size_t bytes);

} // namespace peers
