// Converts between a stored pixel and a colour, by the rules of OpenCL.
#pragma once

#include <falx/core/image_formats.hpp>
#include <falx/core/values/vec.hpp>
#include <falx/target/math.hpp>

#include <cstdint>
#include <limits>
#include <type_traits>

namespace falx::detail {

/// Three normalised channels in one word, blue in its lowest bits.
template <class Word, int GreenBits, int OtherBits> struct packed_channels {
  static constexpr unsigned largest(int channel) { return (1U << (channel == 1 ? GreenBits : OtherBits)) - 1; }

  template <class T> static T get(const void* pixel, int channel) {
    const unsigned field = (*static_cast<const Word*>(pixel) >> shift_of(channel)) & largest(channel);
    return static_cast<T>(static_cast<float>(field) / static_cast<float>(largest(channel)));
  }
  template <class T> static void set(void* pixel, int channel, T value) {
    const float unit = math::fmin(math::fmax(static_cast<float>(value), 0.0F), 1.0F);
    const auto field = static_cast<unsigned>(math::rint(unit * static_cast<float>(largest(channel))));
    Word& word = *static_cast<Word*>(pixel);
    word = static_cast<Word>((word & ~(largest(channel) << shift_of(channel))) | (field << shift_of(channel)));
  }

private:
  static constexpr int shift_of(int channel) {
    return channel == 0 ? GreenBits + OtherBits : channel == 1 ? OtherBits : 0;
  }
};

/// Integers that stand for 0 to 1, or for -1 to 1.
template <class Stored> struct normalized_channels {
  static constexpr float largest = std::numeric_limits<Stored>::max();
  static constexpr float least = std::is_signed_v<Stored> ? -1 : 0;

  template <class T> static T get(const void* pixel, int channel) {
    return static_cast<T>(math::fmax(static_cast<float>(static_cast<const Stored*>(pixel)[channel]) / largest, least));
  }
  template <class T> static void set(void* pixel, int channel, T value) {
    const float unit = value == value ? math::fmin(math::fmax(static_cast<float>(value), least), 1.0F) : 0;
    static_cast<Stored*>(pixel)[channel] = static_cast<Stored>(math::rint(unit * largest));
  }
};

/// Numbers that stand for themselves. An integer that does not fit is saturated.
template <class Stored> struct plain_channels {
  template <class T> static T get(const void* pixel, int channel) {
    return static_cast<T>(static_cast<const Stored*>(pixel)[channel]);
  }
  template <class T> static void set(void* pixel, int channel, T value) {
    if constexpr (std::is_integral_v<T> && std::is_integral_v<Stored> && sizeof(Stored) < sizeof(T)) {
      using limits = std::numeric_limits<Stored>;
      const std::int64_t wide = value;
      value = static_cast<T>(wide < limits::min() ? limits::min() : wide > limits::max() ? limits::max() : wide);
    }
    static_cast<Stored*>(pixel)[channel] = static_cast<Stored>(value);
  }
};

/// Calls `action` with the class above that serves `type`. Colours of `T` meet only integer types, or only the others.
template <class T, class Action> FALX_DETAIL_INLINE auto with_channels(sycl::image_channel_type type, Action action) {
  using enum sycl::image_channel_type;
  if constexpr (std::is_integral_v<T>) {
    switch (type) {
    case signed_int8: return action(plain_channels<std::int8_t>());
    case signed_int16: return action(plain_channels<std::int16_t>());
    case unsigned_int8: return action(plain_channels<std::uint8_t>());
    case unsigned_int16: return action(plain_channels<std::uint16_t>());
    default: return action(plain_channels<T>());
    }
  } else {
    switch (type) {
    case snorm_int8: return action(normalized_channels<std::int8_t>());
    case snorm_int16: return action(normalized_channels<std::int16_t>());
    case unorm_int8: return action(normalized_channels<std::uint8_t>());
    case unorm_int16: return action(normalized_channels<std::uint16_t>());
    case unorm_short_565: return action(packed_channels<std::uint16_t, 6, 5>());
    case unorm_short_555: return action(packed_channels<std::uint16_t, 5, 5>());
    case unorm_int_101010: return action(packed_channels<std::uint32_t, 10, 10>());
    case fp16: return action(plain_channels<sycl::half>());
    default: return action(plain_channels<float>());
    }
  }
}

/// A missing colour is 0, and a missing alpha 1.
template <class T, class Channels>
FALX_DETAIL_INLINE sycl::vec<T, 4> decode(Channels, const pixel_format& format, const void* pixel) {
  sycl::vec<T, 4> colour(0, 0, 0, 1);
  for (int i = 0; i < 4; ++i)
    if (format.channel[i] != pixel_format::absent) colour[i] = Channels::template get<T>(pixel, format.channel[i]);
  return colour;
}

/// Red comes last, since it is what counts where one channel stands for several.
template <class T, class Channels>
FALX_DETAIL_INLINE void encode(Channels, const pixel_format& format, void* pixel, const sycl::vec<T, 4>& colour) {
  for (int i = 3; i >= 0; --i)
    if (format.channel[i] != pixel_format::absent) Channels::set(pixel, format.channel[i], colour[i]);
}

} // namespace falx::detail
