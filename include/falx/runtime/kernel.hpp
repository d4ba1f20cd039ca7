// A kernel launch with its types erased: what the headers hand to libfalx.
#pragma once

#include <falx/runtime/described.hpp>
#include <falx/runtime/failure.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace falx::detail {

/// Device memory that one launch has to itself. Both parts are aligned to 128 bytes.
struct scratch_memory {
  std::byte* uninitialized;
  std::byte* zeroed; ///< all zero when the kernel starts; the kernel must leave it all zero
};

struct scratch_size {
  std::size_t uninitialized = 0;
  std::size_t zeroed = 0;
};

/// Tasks for the CPU's threads.
struct cpu_work {
  /// Runs tasks [begin, end). Calls for disjoint parts of [0, count) overlap, and their bounds vary from run to run.
  void (*run)(const void* object, std::size_t begin, std::size_t end, scratch_memory scratch);
  /// If not null, runs once after all tasks, even if there are none.
  void (*finish)(const void* object, scratch_memory scratch);
  std::size_t count;
  std::size_t grain;      ///< the fewest tasks that are worth giving to another thread
  bool any_order = false; ///< checked mode may run the tasks one by one, shuffled
};

/// The first member of every GPU kernel's parameter. libfalx fills it in.
struct gpu_header {
  std::size_t first_group[3]; ///< x, y, z: a grid over the hardware's limits runs as several
  scratch_memory scratch;
  failure_channel failure;
};

/// The most that any GPU lets a kernel take as its parameter.
inline constexpr std::size_t gpu_parameter_limit = 32764;

/// A grid for a GPU. Dimensions are x, y, z: the first varies fastest.
struct gpu_work {
  gpu_kernel* kernel;
  std::array<std::size_t, 3> groups;
  std::array<unsigned, 3> threads;
  std::size_t local_bytes;
  bool is_cooperative = false; ///< all its work-groups must run at once
  /// The items of a range kernel, or zeros. A target that indexes_ranges covers these with a grid of its own choice.
  std::array<std::size_t, 3> range{};
};

struct kernel_launch {
  const char* signature;        ///< kernel_name() makes it readable
  std::shared_ptr<void> object; ///< the kernel object; it may be patched until the launch is submitted
  std::size_t object_bytes;
  scratch_size scratch;
  std::variant<cpu_work, gpu_work> work;
  const object_places* places = &described::places_of<void>;
  /// If not null, runs next as part of the same command, even after an empty launch. It has the same scratch memory,
  /// whose zeroed part need be zero again only when the last launch ends.
  std::shared_ptr<kernel_launch> follow_up{};
  /// On a GPU, the USM addresses in the object that its reductions store to.
  std::vector<const void*> results{};
};

/// Takes over `object`, which `destroy` deletes.
std::shared_ptr<void> adopt_object(void* object, void (*destroy)(void*));

/// A copy with the alignment of std::max_align_t, in one allocation with its count of owners.
std::shared_ptr<void> share_bytes(const void* object, std::size_t bytes);

/// A copy of a kernel object on the heap. Unlike std::make_shared it instantiates almost nothing per kernel.
template <class Object> std::shared_ptr<void> share_object(const Object& object) {
  if constexpr (std::is_trivially_copyable_v<Object> && alignof(Object) <= alignof(std::max_align_t))
    return share_bytes(std::addressof(object), sizeof(Object));
  else
    return adopt_object(new Object(object), [](void* copy) { delete static_cast<Object*>(copy); });
}

/// Text that holds the spelling of `Name`, which may be incomplete.
template <class Name> constexpr const char* signature_of() { return __PRETTY_FUNCTION__; }

/// The type that a result of signature_of() spells.
std::string kernel_name(const char* signature);

} // namespace falx::detail
