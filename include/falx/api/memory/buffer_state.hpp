// Buffers and accessors with their types erased: what the templates hand to libfalx.
#pragma once

#include <falx/api/fwd.hpp>
#include <falx/api/property_list.hpp>
#include <falx/kernel/buffer_origin.hpp>
#include <falx/kernel/strided_iterator.hpp>
#include <falx/runtime/command.hpp>
#include <falx/runtime/device.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace falx::detail {

/// What the copies of a buffer, and its reinterpretations, share. The last owner writes the data back.
class buffer_state;
using buffer_ptr = std::shared_ptr<buffer_state>;

/// A box of elements in a row-major array. Leading dimensions of length 1 make it three-dimensional.
struct element_box {
  strided_layout<3> layout;
  sycl::id<3> offset;
  std::size_t element_bytes;
};

template <int Dimensions>
element_box make_box(const strided_layout<Dimensions>& layout, const sycl::id<Dimensions>& offset,
                     std::size_t element_bytes) {
  element_box box{{{1, 1, 1}, {1, 1, 1}}, {}, element_bytes};
  for (int d = 0; d < Dimensions; ++d) {
    box.layout.extent[3 - Dimensions + d] = layout.extent[d];
    box.layout.whole[3 - Dimensions + d] = layout.whole[d];
    box.offset[3 - Dimensions + d] = offset[d];
  }
  return box;
}

struct buffer_setup {
  element_box shape;
  std::size_t alignment;
  const void* data = nullptr;                        ///< the first contents, if any
  bool in_place = false;                             ///< whether `data` may serve as the host's copy
  bool write_back = false;                           ///< whether `data` gets the last contents
  bool borrowed = false;                             ///< whether `data` is the program's, so that destruction must wait
  std::shared_ptr<const void> owner{};               ///< keeps `data` alive
  std::function<std::shared_ptr<void>()> allocate{}; ///< the program's allocator, or empty for Falx's own
};

/// Throws errc::invalid if the size overflows.
buffer_ptr make_buffer_state(buffer_setup setup, const sycl::property_list& properties);

/// Throws errc::invalid unless `part` is a contiguous part of `parent`, which is no sub-buffer.
buffer_ptr make_sub_buffer_state(const buffer_ptr& parent, const element_box& part);

/// Throws errc::invalid unless `shape` has the buffer's size.
void reinterpret_buffer(buffer_state& buffer, const element_box& shape, std::size_t alignment);

bool is_sub_buffer(const buffer_state& buffer) noexcept;
const sycl::property_list& properties_of(const buffer_state& buffer) noexcept;

/// `deliver` is given the last contents. If it is empty they go nowhere.
void set_final_data(buffer_state& buffer, std::function<void(const void*)> deliver);
void set_write_back(buffer_state& buffer, bool wanted);

struct access_request {
  element_box box;
  sycl::access_mode mode;
  sycl::target target;
  bool no_init;
};

// These check the request, and throw errc::invalid.

/// Adds a requirement to the command group.
buffer_origin bind_accessor(sycl::handler& commands, const buffer_ptr& buffer, const access_request& request);

/// Sets `buffer_id`, by which require_placeholder() finds the buffer again.
buffer_origin make_placeholder(const buffer_ptr& buffer, const access_request& request, std::uint64_t& buffer_id);

/// Adds a requirement to the command group, and gives the address that the placeholder stands for there.
void* require_placeholder(sycl::handler& commands, const buffer_origin& origin, std::uint64_t buffer_id,
                          const access_request& request);

/// Waits for the data. Commands that conflict with the request wait until `hold` and its copies are gone.
buffer_origin bind_host_accessor(const buffer_ptr& buffer, const access_request& request, std::shared_ptr<void>& hold);

} // namespace falx::detail
