#include "peers.hpp"

namespace peers {
namespace {

__global__ void filter(float* out, cudaTextureObject_t image, unsigned side, warp by) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * side + x] = tex2D<float>(image, x * by.along - y * by.across + by.shift, x * by.across + y * by.along);
}

} // namespace

texture::texture(const float* pixels, unsigned side, bool in_array) : m_side(side) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const std::size_t row_bytes = side * sizeof(float);
  cudaResourceDesc source{};
  if (in_array) {
    source.resType = cudaResourceTypeArray;
    cudaMallocArray(&source.res.array.array, &format, side, side);
    cudaMemcpy2DToArray(source.res.array.array, 0, 0, pixels, row_bytes, row_bytes, side, cudaMemcpyDeviceToDevice);
    m_array = source.res.array.array;
  } else {
    source.resType = cudaResourceTypePitch2D;
    source.res.pitch2D = {const_cast<float*>(pixels), format, side, side, row_bytes};
  }
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t made = 0;
  cudaCreateTextureObject(&made, &source, &sampling, nullptr);
  m_handle = made;
}

texture::~texture() {
  cudaDestroyTextureObject(m_handle);
  cudaFreeArray(static_cast<cudaArray_t>(m_array));
}

void texture::resample(float* out, warp by) const {
  filter<<<dim3(m_side / 32, m_side / 8), dim3(32, 8)>>>(out, m_handle, m_side, by);
  cudaStreamSynchronize(nullptr);
}

} // namespace peers
