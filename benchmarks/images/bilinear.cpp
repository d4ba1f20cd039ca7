// A bilinear filter on a bindless image, beside the same kernel on CUDA's textures.
#include "../support/bench.hpp"
#include "peers.hpp"

#include <algorithm>
#include <cmath>

namespace {

namespace bench = falx::bench;
namespace ex = sycl::ext::oneapi::experimental;

sycl::float2 source_of(unsigned column, unsigned row, peers::warp by) {
  const auto x = static_cast<float>(column);
  const auto y = static_cast<float>(row);
  return {(x * by.along) - (y * by.across) + by.shift, (x * by.across) + (y * by.along)};
}

float blend(sycl::float2 place, unsigned side) {
  const sycl::float2 corner = sycl::floor(place - 0.5F);
  const sycl::float2 weight = place - 0.5F - corner;
  const auto pixel = [&](float right, float down) {
    const auto inside = [&](float at) { return static_cast<std::size_t>(std::clamp<float>(at, 0, side - 1.0F)); };
    return bench::unit((inside(corner[1] + down) * side) + inside(corner[0] + right));
  };
  return std::lerp(std::lerp(pixel(0, 0), pixel(1, 0), weight[0]), std::lerp(pixel(0, 1), pixel(1, 1), weight[0]),
                   weight[1]);
}

void resample(bench::contest& c, peers::warp by) {
  const auto side = static_cast<unsigned>(c.size);
  const std::size_t count = c.size * c.size;
  const float* pixels = c.array(count, bench::unit);
  auto* out = c.allocate<float>(count);
  const ex::image_descriptor shape({side, side}, 1, sycl::image_channel_type::fp32);
  const ex::image_mem memory(shape, c.queue);
  c.queue.ext_oneapi_copy(pixels, memory.get_handle(), shape).wait();
  const ex::bindless_image_sampler sampler(sycl::addressing_mode::clamp_to_edge,
                                           sycl::coordinate_normalization_mode::unnormalized,
                                           sycl::filtering_mode::linear);
  const ex::sampled_image_handle image = ex::create_image(memory, sampler, shape, c.queue);

  const auto run = [&] {
    c.queue.parallel_for(sycl::nd_range<2>({side, side}, {8, 32}), [=](sycl::nd_item<2> item) {
      const auto x = static_cast<unsigned>(item.get_global_id(1));
      const auto y = static_cast<unsigned>(item.get_global_id(0));
      out[(y * side) + x] = ex::sample_image<float>(image, source_of(x, y, by));
    });
  };
  const auto spoil = [&] { c.queue.fill(out, -1.0F, count); };
  const auto check = [&] {
    const auto got = c.read(out, count);
    for (std::size_t at = 0; at < count; at += 499) // a texture unit's weights have 8 bits
      if (!(std::abs(got[at] - blend(source_of(at % side, at / side, by), side)) < 0.01F)) return false;
    return true;
  };
  std::vector<bench::contender> all{{"falx", run, check, spoil}};
#ifdef FALX_BENCH_CUDA
  const peers::texture in_array(pixels, side, true);
  const peers::texture in_rows(pixels, side, false);
  all.push_back({"CUDA array", [&] { in_array.resample(out, by); }, check, spoil});
  all.push_back({"CUDA pitched", [&] { in_rows.resample(out, by); }, check, spoil});
#endif
  c.time(all);
  c.target("falx", "CUDA array", 1.1);
  c.target("falx", "CUDA pitched", 1.1);
  ex::destroy_image_handle(image, c.queue);
}

void zoom(bench::contest& c) { resample(c, {0.8F, 0, 0}); }
void turn_30_degrees(bench::contest& c) { resample(c, {0.866F, 0.5F, static_cast<float>(c.size) / 4}); }
void turn_90_degrees(bench::contest& c) { resample(c, {0, 1, static_cast<float>(c.size)}); }

const bench::workload zoom_on_gpu("bilinear_zoom", bench::gpu, {8192}, zoom);
const bench::workload turn_30_on_gpu("bilinear_turn_30", bench::gpu, {8192}, turn_30_degrees);
const bench::workload turn_90_on_gpu("bilinear_turn_90", bench::gpu, {8192}, turn_90_degrees);

} // namespace
