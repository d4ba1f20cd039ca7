// What C++ cannot ask, and the front-end plugin can. It finds these names, and changes their values; with any other
// compiler they keep the values that stand here. So no code may use one of the variables in a constant expression.
#pragma once

#include <falx/runtime/image.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace falx::detail {

/// A kernel's attributes and properties. A 0 was not given; sizes are in SYCL's order, and start at the left.
struct kernel_attributes {
  std::size_t required_size[3]{};
  std::size_t size_hint[3]{};
  std::size_t max_size[3]{};
  std::size_t max_items = 0;
  std::size_t min_groups_per_unit = 0;
  std::size_t sub_group_size = 0;
  std::size_t uses_root_sync = 0;
  std::uint64_t aspects = 0; ///< an aspect_mask
};

constexpr std::uint64_t aspect_mask(std::same_as<sycl::aspect> auto... aspects) {
  return (std::uint64_t{0} | ... | (std::uint64_t{1} << static_cast<unsigned>(aspects)));
}

/// Offsets within an object. Each list ends with 0, and is null if any word may be meant. A union or raw storage is
/// listed whatever it holds, so the word's value still decides.
struct object_places {
  const char32_t* accessors = nullptr; ///< of their serial numbers, each of which follows an address
  const char32_t* pointers = nullptr;  ///< but for one at offset 0
};

/// Calls `visit(offset)` for one list of an object_places. The object has `bytes` bytes.
void for_each_place(const char32_t* list, std::size_t bytes, auto visit) {
  constexpr std::size_t word = sizeof(void*);
  if (list == nullptr)
    for (std::size_t offset = word; offset + word <= bytes; offset += word) visit(offset);
  else
    for (; *list != 0; ++list) visit(std::size_t{*list});
}

struct loaded_kernel;

/// One per kernel type and program.
struct gpu_kernel {
  const device_file* file = nullptr;
  std::size_t index = SIZE_MAX;                      ///< in the kernel table of each of the file's images
  std::atomic<const loaded_kernel*> loaded{nullptr}; ///< libfalx's cache
};

/// One way to call the kernel `Name`. `Properties` gives the attributes that its launch states.
template <class Name, class Properties, class Kernel, class... Arguments> struct kernel_call {
  using name = Name;
  using properties = Properties;
  /// The plugin reads the attributes of the overload that this chooses.
  using result = decltype(std::declval<const Kernel&>()(std::declval<Arguments>()...));
};

/// Names the entry point that takes an `Object`.
template <class Name, class Object> struct kernel_tag {};

namespace described {

/// `Call` is a kernel_call.
template <class Call> constinit inline const kernel_attributes attributes_of = Call::properties::value;

template <class Object> constinit inline const object_places places_of{};
template <> constinit inline const object_places places_of<void>{}; ///< of an object whose type is not known

/// It has the linkage of `Tag`, a kernel_tag. A kernel of one file alone thus finds that file's image, and a kernel
/// that several files share finds the image of whichever file the linker takes this variable from.
template <class Tag> constinit inline gpu_kernel kernel_of{};

/// Whether a kernel may change its own object, as through a mutable member. This one is settled when it is first used.
template <class Kernel> struct writes_itself {
  enum : bool { value = false };
};

/// The sub-group size that a kernel_call asks for, or 0. This too is settled when it is first used.
template <class Call> struct stated_sub_group_size {
  enum : std::size_t { value = Call::properties::value.sub_group_size };
};

/// Each device_global that the file declares. The plugin lengthens it.
[[maybe_unused]] static const device_variable file_variables[1]{};

} // namespace described
} // namespace falx::detail
