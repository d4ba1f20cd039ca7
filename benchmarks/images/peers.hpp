// The same filter on CUDA's textures.
#pragma once

#include <cstdint>

namespace peers {

/// Where a pixel of the result lies in the source: (x * along - y * across + shift, x * across + y * along).
struct warp {
  float along;
  float across;
  float shift;
};

/// A square texture of floats, filtered linearly and clamped to its edge.
class texture {
public:
  /// Copies `pixels` to a CUDA array, or else reads them where they are.
  texture(const float* pixels, unsigned side, bool in_array);
  texture(const texture&) = delete;
  texture& operator=(const texture&) = delete;
  ~texture();

  /// Returns when `out` is complete.
  void resample(float* out, warp by) const;

private:
  void* m_array = nullptr;
  std::uint64_t m_handle = 0;
  unsigned m_side;
};

} // namespace peers
