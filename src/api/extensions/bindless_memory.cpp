#include "api/extensions/bindless.hpp"

#include <falx/api/handler.hpp>
#include <falx/api/images/image_object.hpp>
#include <falx/api/memory/usm.hpp>

#include <map>
#include <mutex>

namespace falx::detail::bindless {
namespace {

/// What texture units ask of the start of an image. Rows get it too, so that each begins a line of the cache.
constexpr std::size_t image_alignment = 512;

struct live_memory {
  std::mutex mutex;
  std::map<std::uintptr_t, descriptor> shapes; ///< by the address of the pixels
};

live_memory& live() {
  static auto& all = *new live_memory; // outlives the program's static objects
  return all;
}

descriptor shape_of(const char* call, const memory& handle) {
  const std::scoped_lock lock(live().mutex);
  const auto found = live().shapes.find(handle.raw_handle);
  if (found == live().shapes.end())
    fail(sycl::errc::invalid, "%s: the image_mem_handle is not from alloc_image_mem, or has been freed", call);
  return found->second;
}

std::size_t padded(std::size_t row_bytes) {
  return checked_bytes("pitched_alloc_device", ceil_div(row_bytes, image_alignment), image_alignment);
}

image_layout padded_layout_of(const descriptor& shape) { return layout_of(shape, padded(layout_of(shape).pitch[0])); }

} // namespace

image_layout layout_of(const descriptor& shape, std::size_t pitch) {
  using enum sycl::image_channel_order;
  shape.verify();
  const std::size_t extent[]{shape.width, std::max<std::size_t>(shape.height, 1),
                             std::max<std::size_t>(shape.depth, 1)};
  const std::size_t pitches[]{pitch, 0};
  const sycl::image_channel_order order = shape.num_channels == 1 ? r : (shape.num_channels == 2 ? rg : rgba);
  return make_image_layout(pixel_format_of(order, shape.channel_type), extent, pitches);
}

pixel_block find_pixels(const char* call, const memory& handle, const descriptor& shape) {
  const image_layout own = padded_layout_of(shape_of(call, handle));
  const image_layout given = padded_layout_of(shape);
  if (given.format.bytes != own.format.bytes || !std::ranges::equal(given.extent, own.extent))
    fail(sycl::errc::invalid,
         "%s: the image memory has %d x %d x %d pixels of %d bytes, and the descriptor %d x %d x %d of %d; pass the "
         "one that it was made with",
         call, own.extent[0], own.extent[1], own.extent[2], own.format.bytes, given.extent[0], given.extent[1],
         given.extent[2], given.format.bytes);
  return {std::bit_cast<std::byte*>(handle.raw_handle), given};
}

} // namespace falx::detail::bindless

namespace sycl::ext::oneapi::experimental {

namespace bindless = falx::detail::bindless;
using falx::detail::fail;

void image_descriptor::verify() const {
  if (type != image_type::standard || num_levels != 1 || array_size != 1)
    fail(errc::feature_not_supported, "image_descriptor: Falx has no mipmaps, image arrays, cube maps or gathers; use "
                                      "image_type::standard, with one level and one layer");
  if (num_channels != 1 && num_channels != 2 && num_channels != 4)
    fail(errc::invalid, "image_descriptor: the image has %u channels; give 1, 2 or 4", num_channels);
  if (height == 0 && depth != 0)
    fail(errc::invalid, "image_descriptor: the image has a depth but no height; give both");
}

void* pitched_alloc_device(std::size_t* pitch, std::size_t row_bytes, std::size_t height, unsigned, const device& where,
                           const context& owner) {
  *pitch = bindless::padded(row_bytes);
  const std::size_t bytes =
      falx::detail::checked_bytes("pitched_alloc_device", std::max<std::size_t>(height, 1), *pitch);
  return aligned_alloc_device(bindless::image_alignment, bytes, where, owner);
}

void* pitched_alloc_device(std::size_t* pitch, const image_descriptor& shape, const device& where,
                           const context& owner) {
  const falx::detail::image_layout layout = bindless::padded_layout_of(shape);
  *pitch = layout.pitch[0];
  return aligned_alloc_device(bindless::image_alignment, layout.bytes(), where, owner);
}

image_mem_handle alloc_image_mem(const image_descriptor& shape, const device& where, const context& owner) {
  std::size_t pitch = 0;
  const image_mem_handle handle{std::bit_cast<std::uintptr_t>(pitched_alloc_device(&pitch, shape, where, owner))};
  if (handle.raw_handle == 0)
    fail(errc::memory_allocation,
         "alloc_image_mem: the device has no room for %zu bytes; free some, or make a smaller image",
         bindless::padded_layout_of(shape).bytes());
  const std::scoped_lock lock(bindless::live().mutex);
  bindless::live().shapes[handle.raw_handle] = shape;
  return handle;
}

void free_image_mem(image_mem_handle pixels, image_type, const device&, const context& owner) {
  bindless::shape_of("free_image_mem", pixels);
  {
    const std::scoped_lock lock(bindless::live().mutex);
    bindless::live().shapes.erase(pixels.raw_handle);
  }
  sycl::free(std::bit_cast<void*>(pixels.raw_handle), owner);
}

range<3> get_image_range(image_mem_handle pixels, const device&, const context&) {
  const image_descriptor shape = bindless::shape_of("get_image_range", pixels);
  return {shape.width, shape.height, shape.depth};
}
image_channel_type get_image_channel_type(image_mem_handle pixels, const device&, const context&) {
  return bindless::shape_of("get_image_channel_type", pixels).channel_type;
}
unsigned get_image_num_channels(image_mem_handle pixels, const device&, const context&) {
  return bindless::shape_of("get_image_num_channels", pixels).num_channels;
}

struct image_mem::state {
  state(const image_descriptor& wanted, const device& home, const context& holder)
      : shape(wanted), where(home), owner(holder), pixels(alloc_image_mem(shape, where, owner)) {}
  state(const state&) = delete;
  state& operator=(const state&) = delete;
  ~state() { free_image_mem(pixels, shape.type, where, owner); }

  image_descriptor shape;
  device where;
  context owner;
  image_mem_handle pixels;
};

image_mem::image_mem(const image_descriptor& shape, const device& where, const context& owner)
    : m_state(std::make_shared<state>(shape, where, owner)) {}

const image_mem::state& image_mem::checked_state() const {
  if (!m_state) fail(errc::invalid, "image_mem: the object has no memory; construct it with a descriptor");
  return *m_state;
}

image_mem_handle image_mem::get_handle() const { return checked_state().pixels; }
const image_descriptor& image_mem::get_descriptor() const { return checked_state().shape; }
device image_mem::get_device() const { return checked_state().where; }
context image_mem::get_context() const { return checked_state().owner; }

} // namespace sycl::ext::oneapi::experimental
