// Formats, sampling and the life of an image's data. The expected values follow OpenCL's rules.
#include "support/support.hpp"

#include <cstdint>
#include <random>

using namespace falx::test;
using sycl::access_mode;
using sycl::addressing_mode;
using sycl::filtering_mode;
using order = sycl::image_channel_order;
using channel_type = sycl::image_channel_type;
using normalization = sycl::coordinate_normalization_mode;

namespace {

template <class T> std::vector<T> elements_of(const sycl::vec<T, 4>& colour) {
  return {colour[0], colour[1], colour[2], colour[3]};
}

/// Has a kernel write `colour` to a pixel of `Word`s, and expects those words and then `read_back`.
template <class Word, class T>
void check_pixel(order channels, channel_type type, sycl::vec<T, 4> colour, const std::vector<Word>& words,
                 sycl::vec<T, 4> read_back) {
  SCOPED_TRACE(std::to_string(static_cast<int>(channels)) + " " + std::to_string(static_cast<int>(type)));
  sycl::queue queue = make_queue();
  std::vector<Word> stored(2 * words.size());
  const device_array<sycl::vec<T, 4>> out(queue, 1);
  {
    sycl::image<1> pixels(stored.data(), channels, type, sycl::range(2));
    queue.submit([&](sycl::handler& commands) {
      const auto to = pixels.get_access<sycl::vec<T, 4>, access_mode::write>(commands);
      commands.single_task([=] { to.write(1, colour); });
    });
    queue.submit([&](sycl::handler& commands) {
      const auto from = pixels.get_access<sycl::vec<T, 4>, access_mode::read>(commands);
      commands.single_task([=, p = out.data()] { *p = from.read(1); });
    });
  }
  std::vector<Word> expected(words.size());
  expected.insert(expected.end(), words.begin(), words.end());
  EXPECT_EQ(stored, expected);
  EXPECT_EQ(elements_of(out.read()[0]), elements_of(read_back));
}

/// The pixels of one dimension that a sample blends, with their weights. -1 is the border.
std::vector<std::pair<int, double>> model_span(double place, int extent, const sycl::image_sampler& sampler) {
  const bool linear = sampler.filtering == filtering_mode::linear;
  if (sampler.coordinate == normalization::normalized) place *= extent;
  if (linear) place -= 0.5;
  const auto address = [&](int i) {
    const int phase = ((i % (2 * extent)) + (2 * extent)) % (2 * extent);
    switch (sampler.addressing) {
    case addressing_mode::repeat: return phase % extent;
    case addressing_mode::mirrored_repeat: return phase < extent ? phase : (2 * extent) - 1 - phase;
    case addressing_mode::clamp: return i >= 0 && i < extent ? i : -1;
    default: return std::clamp(i, 0, extent - 1);
    }
  };
  const int below = static_cast<int>(std::floor(place));
  if (!linear) return {{address(below), 1}};
  return {{address(below), 1 - (place - below)}, {address(below + 1), place - below}};
}

} // namespace

TEST(Image, StoresEachChannelTypeAndOrder) {
  using sycl::float4, sycl::int4, sycl::uint4;
  check_pixel<std::uint8_t>(order::bgra, channel_type::unorm_int8, float4(1, 0.2F, -3, 7), {0, 51, 255, 255},
                            float4(1, 0.2F, 0, 1));
  check_pixel<std::int8_t>(order::rg, channel_type::snorm_int8, float4(-2, NAN, 5, 5), {-127, 0}, float4(-1, 0, 0, 1));
  check_pixel<std::uint16_t>(order::a, channel_type::unorm_int16, float4(1, 1, 1, 0.2F), {13107},
                             float4(0, 0, 0, 0.2F));
  check_pixel<std::int16_t>(order::luminance, channel_type::snorm_int16, float4(1, 0, 0, 0), {32767}, float4(1));
  check_pixel<std::uint16_t>(order::rgb, channel_type::unorm_short_565, float4(1, 0, 1, 0), {0xF81F},
                             float4(1, 0, 1, 1));
  check_pixel<std::uint16_t>(order::rgbx, channel_type::unorm_short_555, float4(1, 0, 0, 0), {0x7C00},
                             float4(1, 0, 0, 1));
  check_pixel<std::uint32_t>(order::rgb, channel_type::unorm_int_101010, float4(0, 1, 0, 0), {0xFFC00},
                             float4(0, 1, 0, 1));
  check_pixel<std::uint16_t>(order::intensity, channel_type::fp16, float4(-2, 0, 0, 0), {0xC000}, float4(-2));
  check_pixel<float>(order::abgr, channel_type::fp32, float4(1, 2, 3, 4), {4, 3, 2, 1}, float4(1, 2, 3, 4));
  check_pixel<std::int8_t>(order::argb, channel_type::signed_int8, int4(-200, 200, 3, 4), {4, -128, 127, 3},
                           int4(-128, 127, 3, 4));
  check_pixel<std::uint16_t>(order::ra, channel_type::unsigned_int16, uint4(UINT32_MAX, 1, 1, 9), {65535, 9},
                             uint4(65535, 0, 0, 9));
  check_pixel<std::int32_t>(order::r, channel_type::signed_int32, int4(INT32_MIN), {INT32_MIN},
                            int4(INT32_MIN, 0, 0, 1));
}

TEST(SampledImage, MatchesAModelInEveryMode) {
  constexpr int width = 5, height = 3, depth = 2, row = 6, slice = 20, samples = 64; // NOLINT(*-isolate-declaration)
  sycl::queue queue = make_queue();
  std::mt19937 random(1);
  std::vector<sycl::float4> pixels(std::size_t{slice} * depth);
  for (sycl::float4& pixel : pixels) pixel = {random() % 100, random() % 100, 0, 1};
  // No place lies on the edge of a pixel, where rounding would decide.
  std::vector<sycl::float4> places(samples);
  for (sycl::float4& place : places)
    for (int d = 0; d < 3; ++d) place[d] = (static_cast<float>(random() % 256) - 127.5F) / 64;

  for (const auto addressing : {addressing_mode::repeat, addressing_mode::mirrored_repeat, addressing_mode::clamp,
                                addressing_mode::clamp_to_edge})
    for (const auto filtering : {filtering_mode::nearest, filtering_mode::linear})
      for (const auto coordinate : {normalization::normalized, normalization::unnormalized}) {
        const bool wraps = addressing == addressing_mode::repeat || addressing == addressing_mode::mirrored_repeat;
        if (wraps && coordinate == normalization::unnormalized) continue;
        const sycl::image_sampler sampler{addressing, coordinate, filtering};
        sycl::sampled_image<3> volume(pixels.data(), sycl::image_format::r32g32b32a32_sfloat, sampler,
                                      sycl::range<3>(width, height, depth), sycl::range<2>(16 * row, 16 * slice));
        const device_array<sycl::float4> data(queue, places);
        queue.submit([&](sycl::handler& commands) {
          const auto from = volume.get_access<sycl::float4>(commands);
          commands.parallel_for(samples, [=, p = data.data()](std::size_t i) { p[i] = from.read(p[i]); });
        });
        const std::vector<sycl::float4> got = data.read();
        for (int i = 0; i < samples; ++i) {
          sycl::double4 expected(0);
          for (const auto& [z, wz] : model_span(places[i][2], depth, sampler))
            for (const auto& [y, wy] : model_span(places[i][1], height, sampler))
              for (const auto& [x, wx] : model_span(places[i][0], width, sampler))
                if (std::min({x, y, z}) >= 0)
                  expected += wx * wy * wz * pixels[(z * slice) + (y * row) + x].convert<double>();
          for (int c = 0; c < 4; ++c)
            ASSERT_NEAR(got[i][c], expected[c], 1e-3) << static_cast<int>(addressing) << static_cast<int>(filtering)
                                                      << static_cast<int>(coordinate) << " sample " << i;
        }
      }
}

TEST(UnsampledImage, IsOrderedLikeABuffer) {
  sycl::queue queue = make_queue();
  std::vector<std::uint16_t> result(std::size_t{3} * 2 * 4);
  {
    sycl::unsampled_image<2> pixels(sycl::image_format::r16g16b16a16_uint, sycl::range(3, 2));
    pixels.set_final_data(result.data());
    EXPECT_EQ(pixels.get_pitch(), sycl::range(24));
    EXPECT_EQ(pixels.byte_size(), 48U);
    queue.submit([&](sycl::handler& commands) {
      const auto to = pixels.get_access<sycl::uint4, access_mode::write>(commands, sycl::no_init);
      commands.parallel_for(sycl::range(3, 2),
                            [=](sycl::id<2> i) { to.write(sycl::int2(i[0], i[1]), {i[0], i[1], 0, 0}); });
    });
    const auto both = pixels.get_host_access<sycl::uint4>();
    both.write(sycl::int2(0, 0), both.read(sycl::int2(2, 1)) + 5);
  }
  EXPECT_EQ(result,
            (std::vector<std::uint16_t>{7, 6, 5, 5, 1, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 2, 1, 0, 0}));
}

TEST(LegacyImage, IsSampledAsAnArray) {
  sycl::queue queue = make_queue();
  const std::vector<float> rows{1, 3, 10, 30};
  sycl::image<2> pixels(rows.data(), order::r, channel_type::fp32, sycl::range(2, 2));
  const sycl::sampler blend(normalization::unnormalized, addressing_mode::clamp, filtering_mode::linear);
  const device_array<float> out(queue, 4);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor<sycl::float4, 1, access_mode::read, sycl::target::image_array> layers(pixels, commands);
    const auto whole = pixels.get_access<sycl::float4, access_mode::read>(commands);
    commands.single_task([=, p = out.data()] {
      p[0] = layers[1].read(1.0F, blend).x();
      p[1] = layers[0].read(1).x();
      p[2] = whole.read(sycl::float2(1, 1), blend).x();
      p[3] = whole.read(sycl::float2(-9, 1), blend).w(); // the border of an image without alpha is opaque
    });
  });
  EXPECT_EQ(out.read(), (std::vector<float>{20, 3, 11, 1}));
}

TEST(Image, RefusesWhatCannotBe) {
  const auto format = sycl::image_format::r16g16b16a16_sint;
  using plane = sycl::unsampled_image<2>;
  EXPECT_TRUE(throws(sycl::errc::invalid, {"31", "32"}, [&] { plane(format, {4, 4}, sycl::range(31)); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"dimension 1"}, [&] { plane(format, {4, 0}); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"int4"}, [&] { plane(format, {4, 4}).get_host_access<sycl::float4>(); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"rgbx"},
                     [] { sycl::image<1>(order::rgba, channel_type::unorm_short_565, sycl::range(1)); }));
}
