// The handles of bindless images: a texture where the device can make one, and otherwise a record in its memory.
#include "api/extensions/bindless.hpp"
#include "runtime/backend.hpp"

#include <falx/api/internals.hpp>
#include <falx/api/memory/usm.hpp>
#include <falx/runtime/memory.hpp>

#include <map>
#include <mutex>

namespace falx::detail::bindless {
namespace {

using sampler_choice = sycl::ext::oneapi::experimental::bindless_image_sampler;

enum class handle_kind : std::uint8_t { record, texture };

struct live_handles {
  std::mutex mutex;
  std::map<std::pair<const device*, std::uint64_t>, handle_kind> kinds;
};

live_handles& handles() {
  static auto& all = *new live_handles; // outlives the program's static objects
  return all;
}

image_record record_of(const pixel_block& block, const sampler_choice& sampler) {
  using enum sycl::addressing_mode;
  image_record record{block.pixels, block.layout, {}};
  record.layout.format.has_opaque_border = false;
  for (std::size_t d = 0; d < 3; ++d) {
    const bool repeats = sampler.addressing[d] == repeat || sampler.addressing[d] == mirrored_repeat;
    // Texture units can repeat only normalised coordinates, and software does as they do.
    const bool is_refused = repeats && sampler.coordinate == sycl::coordinate_normalization_mode::unnormalized;
    record.samplers[d] = {is_refused ? clamp_to_edge : sampler.addressing[d], sampler.coordinate, sampler.filtering};
  }
  return record;
}

/// `sampler` is null for an unsampled image.
std::uint64_t make_handle(const pixel_block& block, const sampler_choice* sampler, const descriptor& shape,
                          const sycl::device& where, const sycl::context& owner) {
  const device& facts = device_of(where);
  image_record record = record_of(block, sampler != nullptr ? *sampler : sampler_choice());
  if (shape.height == 0) record.samplers[1].addressing = sycl::addressing_mode::clamp_to_edge;
  const std::optional<native_handle> texture =
      sampler != nullptr && shape.depth == 0 ? facts.operations->make_texture(record) : std::nullopt;
  std::uint64_t handle = texture.value_or(0);
  if (!texture) {
    auto* copy = sycl::malloc_device<image_record>(1, where, owner);
    if (copy == nullptr) fail(sycl::errc::memory_allocation, "create_image: %s has no memory left", facts.name.c_str());
    sycl::queue(owner, where).copy(&record, copy, 1).wait_and_throw();
    handle = std::bit_cast<std::uintptr_t>(copy);
  }
  const std::scoped_lock lock(handles().mutex);
  handles().kinds[{&facts, handle}] = texture ? handle_kind::texture : handle_kind::record;
  return handle;
}

void destroy_handle(std::uint64_t handle, const sycl::device& where, const sycl::context& owner) {
  const device& facts = device_of(where);
  std::unique_lock lock(handles().mutex);
  const auto entry = handles().kinds.extract({&facts, handle});
  lock.unlock();
  if (entry.empty())
    fail(sycl::errc::invalid, "destroy_image_handle: the handle is not from create_image for %s, or has been destroyed",
         facts.name.c_str());
  if (entry.mapped() == handle_kind::texture)
    facts.operations->destroy_texture(handle);
  else
    sycl::free(std::bit_cast<void*>(handle), owner);
}

/// An image of one dimension has no pitch.
pixel_block in_usm(void* pixels, std::size_t pitch, const descriptor& shape) {
  const image_layout layout = layout_of(shape, shape.height == 0 ? 0 : pitch);
  const auto address = std::bit_cast<std::uintptr_t>(pixels);
  const std::optional<allocation> whole = find_allocation(pixels);
  const std::size_t bytes = layout.bytes() - layout.pitch[0] + (shape.width * layout.format.bytes);
  if (!whole || bytes > whole->bytes - (address - std::bit_cast<std::uintptr_t>(whole->base)) ||
      (address | layout.pitch[0]) % layout.format.bytes != 0)
    fail(sycl::errc::invalid,
         "create_image: the image needs %zu bytes of USM, whose start and pitch are multiples of %d; use "
         "pitched_alloc_device",
         bytes, layout.format.bytes);
  return {static_cast<std::byte*>(pixels), layout};
}

} // namespace
} // namespace falx::detail::bindless

namespace sycl::ext::oneapi::experimental {

namespace bindless = falx::detail::bindless;

unsampled_image_handle create_image(image_mem_handle pixels, const image_descriptor& shape, const device& where,
                                    const context& owner) {
  return bindless::make_handle(bindless::find_pixels("create_image", pixels, shape), nullptr, shape, where, owner);
}
unsampled_image_handle create_image(const image_mem& pixels, const image_descriptor& shape, const device& where,
                                    const context& owner) {
  return create_image(pixels.get_handle(), shape, where, owner);
}
unsampled_image_handle create_image(void* pixels, std::size_t pitch, const image_descriptor& shape, const device& where,
                                    const context& owner) {
  return bindless::make_handle(bindless::in_usm(pixels, pitch, shape), nullptr, shape, where, owner);
}

sampled_image_handle create_image(image_mem_handle pixels, const bindless_image_sampler& sampler,
                                  const image_descriptor& shape, const device& where, const context& owner) {
  return bindless::make_handle(bindless::find_pixels("create_image", pixels, shape), &sampler, shape, where, owner);
}
sampled_image_handle create_image(const image_mem& pixels, const bindless_image_sampler& sampler,
                                  const image_descriptor& shape, const device& where, const context& owner) {
  return create_image(pixels.get_handle(), sampler, shape, where, owner);
}
sampled_image_handle create_image(void* pixels, std::size_t pitch, const bindless_image_sampler& sampler,
                                  const image_descriptor& shape, const device& where, const context& owner) {
  return bindless::make_handle(bindless::in_usm(pixels, pitch, shape), &sampler, shape, where, owner);
}

void destroy_image_handle(const unsampled_image_handle& image, const device& where, const context& owner) {
  bindless::destroy_handle(image.raw_handle, where, owner);
}
void destroy_image_handle(const sampled_image_handle& image, const device& where, const context& owner) {
  bindless::destroy_handle(image.raw_handle, where, owner);
}

} // namespace sycl::ext::oneapi::experimental
