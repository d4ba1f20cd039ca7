#include "scheduling.hpp"

#include <map>
#include <utility>

namespace peers {
namespace {

cudaStream_t stream(std::size_t number = 0) {
  static std::map<std::size_t, cudaStream_t> made;
  if (made.count(number) == 0) cudaStreamCreateWithFlags(&made[number], cudaStreamNonBlocking);
  return made[number];
}

__global__ void add_one(int* count) { ++*count; }

__global__ void spin(float* value) {
  float x = *value;
  for (int i = 0; i < spin_steps; ++i) x = x * 0.5F + 1;
  *value = x;
}

void enqueue_launches(int* count, std::size_t launches) {
  const cudaStream_t own = stream();
  for (std::size_t i = 0; i < launches; ++i) add_one<<<1, 1, 0, own>>>(count);
}

} // namespace

void cuda_launches(int* count, std::size_t launches) {
  enqueue_launches(count, launches);
  cudaStreamSynchronize(stream());
}

void cuda_graph(int* count, std::size_t launches) {
  static std::map<std::pair<int*, std::size_t>, cudaGraphExec_t> made;
  cudaGraphExec_t& executable = made[{count, launches}];
  if (executable == nullptr) {
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed);
    enqueue_launches(count, launches);
    cudaStreamEndCapture(stream(), &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphDestroy(graph);
  }
  cudaGraphLaunch(executable, stream());
  cudaStreamSynchronize(stream());
}

void cuda_independent(float* values, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) spin<<<1, 1, 0, stream(i)>>>(values + i);
  cudaDeviceSynchronize();
}

void cuda_round_trip(char* back, char* on_device, const char* there, std::size_t bytes) {
  cudaMemcpyAsync(on_device, there, bytes, cudaMemcpyHostToDevice, stream());
  cudaMemcpyAsync(back, on_device, bytes, cudaMemcpyDeviceToHost, stream());
  cudaStreamSynchronize(stream());
}

bool cuda_allocations(std::size_t count, std::size_t bytes) {
  bool succeeded = true;
  for (std::size_t i = 0; i < count; ++i) {
    void* memory = nullptr;
    succeeded = cudaMalloc(&memory, bytes) == cudaSuccess && succeeded;
    cudaFree(memory);
  }
  return succeeded;
}

} // namespace peers
