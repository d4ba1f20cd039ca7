// What the three image classes share: a buffer of bytes, and the layout of the pixels in it.
#pragma once

#include <falx/api/memory/buffer.hpp>
#include <falx/core/image_formats.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace sycl {

namespace property::image {
using buffer::context_bound;
using buffer::use_host_ptr;
using buffer::use_mutex;
} // namespace property::image

using image_allocator = buffer_allocator<std::byte>;

} // namespace sycl

namespace falx::detail {

pixel_format pixel_format_of(sycl::image_format format);
/// Throws errc::invalid if the two do not go together.
pixel_format pixel_format_of(sycl::image_channel_order order, sycl::image_channel_type type);

/// A pitch that is 0 or missing is the least. Throws errc::invalid if one is too small, or an extent too large.
image_layout make_image_layout(pixel_format format, std::span<const std::size_t> extent,
                               std::span<const std::size_t> pitch);

template <int Dimensions> sycl::range<Dimensions> range_of(const image_layout& layout) {
  sycl::range<Dimensions> extent;
  for (int d = 0; d < Dimensions; ++d) extent[d] = static_cast<std::size_t>(layout.extent[d]);
  return extent;
}

/// `Derived` is the public class.
template <class Derived, int Dimensions, class Allocator>
class image_object : public with_identity<Derived>, public with_properties<Derived> {
  using storage = sycl::buffer<std::byte, 1, Allocator>;

protected:
  using extent_type = sycl::range<Dimensions>;
  using pitch_type = sycl::range<(Dimensions > 1 ? Dimensions - 1 : 1)>;

public:
  extent_type get_range() const { return range_of<Dimensions>(m_layout); }
  pitch_type get_pitch() const
    requires(Dimensions > 1)
  {
    pitch_type pitch;
    for (int d = 0; d < Dimensions - 1; ++d) pitch[d] = m_layout.pitch[d];
    return pitch;
  }
  std::size_t size() const noexcept { return m_layout.pixels(); }
  std::size_t byte_size() const noexcept { return m_layout.bytes(); }
  Allocator get_allocator() const { return m_bytes.get_allocator(); }

  /// A pointer of any type gets the bytes as they are.
  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_pointer_v<Destination>)
      m_bytes.set_final_data(static_cast<void*>(destination));
    else if constexpr (is_weak_ptr<Destination> || is_shared_ptr<Destination>)
      m_bytes.set_final_data(std::weak_ptr<void>(destination));
    else
      m_bytes.set_final_data(destination);
  }
  void set_write_back(bool wanted = true) { m_bytes.set_write_back(wanted); }

  // For the accessors.
  friend const storage& bytes_of(const image_object& subject) noexcept { return subject.m_bytes; }
  friend const image_layout& pixel_layout_of(const image_object& subject) noexcept { return subject.m_layout; }

protected:
  /// `Source` is a raw or shared pointer to void, which may be const or null.
  template <class Source>
  image_object(const Source& source, pixel_format format, const extent_type& extent, const pitch_type& pitch,
               const Allocator& allocator, const sycl::property_list& list)
      : m_layout(make_image_layout(format, components(extent), components(pitch))),
        m_bytes(make_storage(source, m_layout.bytes(), allocator, list)) {}

private:
  friend with_identity<Derived>;
  friend with_properties<Derived>;
  const void* identity() const noexcept { return state_of(m_bytes).get(); }
  buffer_ptr& owner() noexcept { return const_cast<buffer_ptr&>(state_of(m_bytes)); } // NOLINT(*-const-cast): its own
  const sycl::property_list& properties() const noexcept { return properties_of(*state_of(m_bytes)); }

  template <class Source>
  static storage make_storage(const Source& source, sycl::range<1> bytes, const Allocator& allocator,
                              const sycl::property_list& list) {
    if constexpr (std::is_same_v<Source, void*>) {
      return {static_cast<std::byte*>(source), bytes, allocator, list};
    } else if constexpr (std::is_same_v<Source, const void*>) {
      return {static_cast<const std::byte*>(source), bytes, allocator, list};
    } else if constexpr (std::is_same_v<Source, std::shared_ptr<void>>) {
      return {std::static_pointer_cast<std::byte>(source), bytes, allocator, list};
    } else {
      // Only a sampled image has such a source, and nothing writes to it.
      storage shared = make_storage(std::const_pointer_cast<void>(source), bytes, allocator, list);
      shared.set_write_back(false);
      return shared;
    }
  }

  image_layout m_layout;
  storage m_bytes;
};

template <class Derived, int Dimensions, class Allocator>
class sampled_image_object : public image_object<Derived, Dimensions, Allocator> {
public:
  friend const sycl::image_sampler& sampler_of(const sampled_image_object& subject) noexcept {
    return subject.m_sampler;
  }

protected:
  template <class Source>
  sampled_image_object(const Source& source, pixel_format format, sycl::image_sampler sampler,
                       const sycl::range<Dimensions>& extent, const typename sampled_image_object::pitch_type& pitch,
                       const Allocator& allocator, const sycl::property_list& list)
      : sampled_image_object::image_object(source, format, extent, pitch, allocator, list), m_sampler(sampler) {}

private:
  sycl::image_sampler m_sampler;
};

} // namespace falx::detail

// The constructors of CLASS that begin with PARAMETERS, and go on with an extent, a pitch, an allocator and properties.
// The last arguments are the first ones of the base class, which CLASS calls `base`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a parameter list
#define FALX_DETAIL_IMAGE_CONSTRUCTORS(CLASS, PARAMETERS, ...)                                                         \
  CLASS(FALX_DETAIL_UNWRAP PARAMETERS, const range<Dimensions>& extent, const property_list& list = {})                \
      : base(__VA_ARGS__, extent, {}, Allocator(), list) {}                                                            \
  CLASS(FALX_DETAIL_UNWRAP PARAMETERS, const range<Dimensions>& extent, Allocator allocator,                           \
        const property_list& list = {})                                                                                \
      : base(__VA_ARGS__, extent, {}, allocator, list) {}                                                              \
  CLASS(FALX_DETAIL_UNWRAP PARAMETERS, const range<Dimensions>& extent, const typename base::pitch_type& pitch,        \
        const property_list& list = {})                                                                                \
  requires(Dimensions > 1) : base(__VA_ARGS__, extent, pitch, Allocator(), list) {}                                    \
  CLASS(FALX_DETAIL_UNWRAP PARAMETERS, const range<Dimensions>& extent, const typename base::pitch_type& pitch,        \
        Allocator allocator, const property_list& list = {})                                                           \
  requires(Dimensions > 1) : base(__VA_ARGS__, extent, pitch, allocator, list) {}
// NOLINTEND(bugprone-macro-parentheses)
