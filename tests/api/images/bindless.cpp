// Bindless images. A GPU's texture units and the software must give the same answers.
#include <api/common.hpp>

#include <array>
#include <numeric>

namespace bindless_test {
namespace {

namespace ex = sycl::ext::oneapi::experimental;
using channel = sycl::image_channel_type;
using enum sycl::addressing_mode;
using enum sycl::coordinate_normalization_mode;
using enum sycl::filtering_mode;

/// What `sample_image` gives at `places`, in an image of `pixels`.
template <class Result, class Pixel, class Place>
std::vector<Result> sample(const ex::image_descriptor& shape, const std::vector<Pixel>& pixels,
                           const ex::bindless_image_sampler& sampler, const std::vector<Place>& places) {
  sycl::queue queue = make_queue();
  const ex::image_mem memory(shape, queue);
  queue.ext_oneapi_copy(pixels.data(), memory.get_handle(), shape).wait();
  const ex::sampled_image_handle image = ex::create_image(memory, sampler, shape, queue);
  const device_array<Place> in(queue, places);
  const device_array<Result> out(queue, places.size());
  queue
      .parallel_for(places.size(), [image, in = in.data(), out = out.data()](
                                       std::size_t i) { out[i] = ex::sample_image<Result>(image, in[i]); })
      .wait();
  ex::destroy_image_handle(image, queue);
  return out.read();
}

TEST(BindlessImages, HaveEveryAddressingMode) {
  const auto at_edges = [](sycl::addressing_mode mode) {
    return sample<float>({sycl::range(4), 1, channel::fp32}, std::vector<float>{8, 16, 24, 32},
                         {mode, normalized, linear}, std::vector<float>{-0.375F, 0, 0.5F, 1.375F});
  };
  EXPECT_THAT(at_edges(clamp_to_edge), testing::ElementsAre(8, 8, 20, 32));
  EXPECT_THAT(at_edges(clamp), testing::ElementsAre(0, 4, 20, 0));
  EXPECT_THAT(at_edges(repeat), testing::ElementsAre(24, 20, 20, 16));
  EXPECT_THAT(at_edges(mirrored_repeat), testing::ElementsAre(16, 8, 20, 24));
}

TEST(BindlessImages, BlendInTwoAndThreeDimensions) {
  const std::vector<float> corners{0, 4, 16, 20, 64, 68, 80, 84};
  const sycl::addressing_mode by_dimension[]{clamp_to_edge, clamp, clamp};
  const ex::bindless_image_sampler sampler(by_dimension, unnormalized, linear);
  EXPECT_THAT(sample<float>({sycl::range(2, 4), 1, channel::fp32}, corners, sampler,
                            std::vector<sycl::float2>{{0.75F, 1}, {9, 2.5F}, {0.5F, 9}}),
              testing::ElementsAre(9, 68, 0));
  EXPECT_THAT(sample<float>({sycl::range(2, 2, 2), 1, channel::fp32}, corners, sampler,
                            std::vector<sycl::float3>{{0.75F, 1, 1}, {9, 0.5F, 1.5F}}),
              testing::ElementsAre(41, 68));
}

TEST(BindlessImages, ConvertTheirChannels) {
  const ex::bindless_image_sampler sampler(clamp_to_edge, unnormalized, linear);
  const std::vector<float> second{1.5F};
  const std::vector<std::uint8_t> bytes{1, 2, 255, 51};
  const sycl::float2 unit = sample<sycl::float2>({sycl::range(2), 2, channel::unorm_int8}, bytes, sampler, second)[0];
  EXPECT_EQ(unit[0], 1);
  EXPECT_NEAR(unit[1], 0.2, 1e-4);
  const sycl::int2 whole = sample<sycl::int2>({sycl::range(2), 2, channel::signed_int8}, bytes, sampler, second)[0];
  EXPECT_EQ(whole[0], -1);
  EXPECT_EQ(whole[1], 51);
  EXPECT_EQ(sample<sycl::half>({sycl::range(2), 1, channel::fp16}, std::vector<sycl::half>{1, 7}, sampler, second)[0],
            7);
}

TEST(BindlessImages, AreFetchedAndWritten) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  struct pair {
    int first;
    int second;
  };
  const ex::image_descriptor wide({3, 2}, 2, channel::signed_int32);
  const ex::image_descriptor grey({3, 2}, 1, channel::unorm_int8);
  values pixels(12);
  std::iota(pixels.begin(), pixels.end(), 0);
  std::size_t pitch = 0;
  void* usm = ex::pitched_alloc_device(&pitch, wide, queue);
  const ex::image_mem swapped(wide, queue);
  const ex::image_mem shades(grey, queue);
  const auto in = ex::create_image(usm, pitch, {repeat, normalized, linear}, wide, queue);
  const auto out = ex::create_image(swapped, wide, queue);
  const auto shade = ex::create_image(shades, grey, queue);
  queue.ext_oneapi_copy(pixels.data(), usm, wide, pitch);
  queue.parallel_for(sycl::range(3, 2), [=](sycl::id<2> i) {
    const sycl::int2 place(static_cast<int>(i[0]), static_cast<int>(i[1]));
    const pair own = ex::fetch_image<pair, sycl::int2>(in, place);
    ex::write_image(out, place, pair{own.second, own.first});
    ex::write_image(out, place + 3, sycl::int2(-1)); // outside
    ex::write_image(shade, place, static_cast<float>(ex::fetch_image<sycl::int2>(out, place)[1]) / 8);
  });
  std::array<std::uint8_t, 6> bytes{};
  queue.ext_oneapi_copy(swapped.get_handle(), pixels.data(), wide);
  queue.ext_oneapi_copy(shades.get_handle(), bytes.data(), grey).wait();
  EXPECT_EQ(pixels, (values{1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10}));
  EXPECT_THAT(bytes, testing::ElementsAre(0, 64, 128, 191, 255, 255));
  ex::destroy_image_handle(in, queue);
  for (const auto& each : {out, shade}) ex::destroy_image_handle(each, queue);
  sycl::free(usm, queue);
}

TEST(BindlessImages, CopyBoxes) {
  sycl::queue queue = make_queue(sycl::property::queue::in_order());
  const ex::image_descriptor shape({3, 2, 2}, 1, channel::signed_int32);
  const ex::image_mem first(shape, queue);
  const ex::image_mem second(shape, queue);
  values pixels(12);
  std::iota(pixels.begin(), pixels.end(), 0);
  values got(6, -1);
  queue.ext_oneapi_copy(pixels.data(), first.get_handle(), shape);
  queue.ext_oneapi_copy(first.get_handle(), shape, second.get_handle(), shape);
  queue.ext_oneapi_copy(pixels.data(), {2, 0, 0}, {12, 0, 0}, second.get_handle(), {2, 1, 1}, shape, {1, 0, 0});
  queue.ext_oneapi_copy(second.get_handle(), {1, 1, 0}, shape, got.data(), {1, 0, 0}, {3, 1, 2}, {2, 1, 2}).wait();
  EXPECT_EQ(got, (values{-1, 4, 5, -1, 10, 2}));
  EXPECT_TRUE(throws(errc::invalid, {"dimension 0", "source"}, [&] {
    queue.ext_oneapi_copy(first.get_handle(), {2, 0, 0}, shape, got.data(), {0, 0, 0}, {3, 1, 2}, {2, 1, 1});
  }));
}

TEST(BindlessImages, RefuseWhatIsWrong) {
  const sycl::queue queue = make_queue();
  const ex::image_descriptor shape({4, 4}, 1, channel::fp32);
  EXPECT_TRUE(throws(errc::invalid, {"3 channels"}, [] { ex::image_descriptor({4, 4}, 3, channel::fp32); }));
  EXPECT_TRUE(throws(errc::feature_not_supported, {"mipmaps"},
                     [] { ex::image_descriptor({4, 4}, 1, channel::fp32, ex::image_type::mipmap, 2); }));
  const ex::image_mem_handle memory = ex::alloc_image_mem(shape, queue);
  EXPECT_EQ(ex::get_image_range(memory, queue), sycl::range(4, 4, 0));
  EXPECT_TRUE(
      throws(errc::invalid, {"4 x 4", "4 x 5"}, [&] { ex::create_image(memory, {{4, 5}, 1, channel::fp32}, queue); }));
  const auto image = ex::create_image(memory, shape, queue);
  ex::destroy_image_handle(image, queue);
  EXPECT_TRUE(throws(errc::invalid, {"destroyed"}, [&] { ex::destroy_image_handle(image, queue); }));
  ex::free_image_mem(memory, shape.type, queue);
  EXPECT_TRUE(throws(errc::invalid, {"freed"}, [&] { ex::create_image(memory, shape, queue); }));
  float not_usm[16];
  EXPECT_TRUE(throws(errc::invalid, {"USM"}, [&] { ex::create_image(not_usm, 16, shape, queue); }));
}

} // namespace
} // namespace bindless_test
