// sycl::handler
#pragma once

#include <falx/api/constant_values.hpp>
#include <falx/api/event.hpp>
#include <falx/api/interop.hpp>
#include <falx/api/kernel_bodies.hpp>
#include <falx/api/kernel_id.hpp>
#include <falx/api/kernel_properties.hpp>
#include <falx/api/memory/buffer_state.hpp>
#include <falx/api/queue_extensions.hpp>
#include <falx/api/scratch_size.hpp>
#include <falx/kernel/device_global.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail {

struct queue_state;
struct group_extras;

/// The name of a kernel that was given none.
struct unnamed;

template <class Name, class Kernel> using name_or = std::conditional_t<std::is_same_v<Name, unnamed>, Kernel, Name>;

/// The device that was last found to have all that the attributes of a kernel_call ask for.
template <class Call> constinit inline std::atomic<const device*> last_fit_device{nullptr};

/// Defined in reduction.hpp. The last of `rest` is the kernel, and `Name` may be `unnamed`.
template <class Name, class Properties> void launch_reductions() = delete;

/// A sycl::accessor that a command group can require.
template <class T>
concept CommandAccessor = requires(sycl::handler& commands, const T& accessor) { address_in(commands, accessor); };

/// Elements that a command can reach. `first` is at the offset of `box`.
struct placed_box {
  void* first;
  element_box box;
};

template <class T>
concept DeviceGlobal = requires(const T& variable) {
  { variable_of(variable) } -> std::same_as<device_variable>;
};

template <DeviceGlobal Global> using global_element = std::remove_all_extents_t<typename Global::element_type>;
template <DeviceGlobal Global> inline constexpr std::size_t global_bytes = sizeof(std::declval<Global&>().get());
template <DeviceGlobal Global>
inline constexpr std::size_t global_count = global_bytes<Global> / sizeof(global_element<Global>);

/// The address on `where` of a part of a device_global. Throws errc::invalid unless the part is within it.
void* locate_global(const device& where, const device_variable& variable, std::size_t offset, std::size_t bytes);

/// `count * size`. Throws errc::invalid, naming `call`, if that overflows.
std::size_t checked_bytes(const char* call, std::size_t count, std::size_t size);

} // namespace falx::detail

namespace sycl {

class handler : public falx::detail::handler_extensions {
  using unnamed = falx::detail::unnamed;
  using no_properties = falx::detail::no_properties;

public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;
  ~handler();

  void depends_on(falx::detail::event_list events);

  template <falx::detail::CommandAccessor Accessor> void require(const Accessor& elements) {
    address_in(*this, elements);
  }

  template <class Name = unnamed, class Kernel> void single_task(const Kernel& kernel) {
    single_task<Name>(no_properties(), kernel);
  }
  template <class Name = unnamed, falx::detail::PropertyList Properties, class Kernel>
  void single_task(Properties, const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    name_kernel<name, Properties, Kernel>();
    set_flat_kernel(falx::detail::make_single_task<name>(*m_device, adapt<>(kernel)));
  }

  // One overload for each dimension, so that the range may be a number or a braced list.
  template <class Name = unnamed, class... Rest> void parallel_for(range<1> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, class... Rest> void parallel_for(range<2> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, class... Rest> void parallel_for(range<3> extent, Rest&&... rest) {
    launch<Name>(extent, std::forward<Rest>(rest)...);
  }
  template <class Name = unnamed, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> space, Rest&&... rest) {
    launch<Name>(space, std::forward<Rest>(rest)...);
  }

  template <class Name = unnamed, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, std::type_identity_t<range<Dimensions>> local,
                               const Kernel& kernel) {
    parallel_for_work_group<Name>(groups, local, no_properties(), kernel);
  }
  template <class Name = unnamed, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    parallel_for_work_group<Name>(groups, no_properties(), kernel);
  }
  template <class Name = unnamed, falx::detail::PropertyList Properties, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, std::type_identity_t<range<Dimensions>> local, Properties,
                               const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    launch_groups<name>(groups, local, fit<name, Properties, group<Dimensions>>(kernel));
  }
  template <class Name = unnamed, falx::detail::PropertyList Properties, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, Properties, const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    const auto& fitted = fit<name, Properties, group<Dimensions>>(kernel);
    range<Dimensions> local = range<Dimensions>() + 1;
    take_required_size(&local[0], Dimensions);
    launch_groups<name>(groups, local, fitted);
  }

  // These are for built-in kernels and those of another API. Falx has neither, so they throw errc::invalid.
  void single_task(const kernel&) { fail_kernel_object(); }
  template <class T> void set_arg(int, T&&) { fail_kernel_object(); }
  template <class... Ts> void set_args(Ts&&...) { fail_kernel_object(); }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);

  template <auto& SpecName> void set_specialization_constant(falx::detail::value_of_constant<SpecName> value) {
    constants().set(falx::detail::key_of_constant<SpecName>(), std::addressof(value), sizeof(value));
  }
  template <auto& SpecName> falx::detail::value_of_constant<SpecName> get_specialization_constant() {
    return falx::detail::value_or_default<SpecName>(constants().find(falx::detail::key_of_constant<SpecName>()));
  }

  template <class Task> void host_task(Task&& task) {
    using object = std::decay_t<Task>;
    constexpr bool interop = !std::is_invocable_v<object&>;
    static_assert(!interop || std::is_invocable_v<object&, interop_handle&>,
                  "a host task takes no argument, or a sycl::interop_handle");
    set_host_task(falx::detail::adopt_object(new object(std::forward<Task>(task)),
                                             [](void* copy) { delete static_cast<object*>(copy); }),
                  sizeof(object), falx::detail::described::places_of<object>, interop,
                  [](void* copy, [[maybe_unused]] interop_handle handle) {
                    if constexpr (interop)
                      (*static_cast<object*>(copy))(handle);
                    else
                      (*static_cast<object*>(copy))();
                  });
  }

  void memcpy(void* to, const void* from, std::size_t bytes);
  void memset(void* to, int value, std::size_t bytes);
  void prefetch(const void* memory, std::size_t bytes);
  /// No advice is defined, so the command only orders others.
  void mem_advise(const void* memory, std::size_t bytes, int advice);

  template <class T> void copy(const T* from, T* to, std::size_t count) {
    memcpy(to, from, falx::detail::checked_bytes("copy", count, sizeof(T)));
  }
  template <class T> void fill(void* to, const T& pattern, std::size_t count) {
    fill_bytes(to, std::addressof(pattern), sizeof(T), count);
    if constexpr (falx::detail::has_gpu_code && falx::detail::fills_by_kernel<T>) {
      if (may_fill_by_kernel(alignof(T))) m_action = falx::detail::make_gpu_fill(static_cast<T*>(to), pattern, count);
    }
  }

  template <falx::detail::CommandAccessor From, falx::detail::CommandAccessor To>
  void copy(const From& from, const To& to) {
    static_assert(!std::is_const_v<typename To::value_type>, "the destination of a copy must be writable");
    copy_box(place(from), place(to));
  }
  template <falx::detail::CommandAccessor From, class T> void copy(const From& from, T* to) {
    copy_box(place(from), packed(to, box_of(from)));
  }
  template <class T, falx::detail::CommandAccessor To> void copy(const T* from, const To& to) {
    static_assert(!std::is_const_v<typename To::value_type>, "the destination of a copy must be writable");
    copy_box(packed(from, box_of(to)), place(to));
  }
  template <falx::detail::CommandAccessor From, class T> void copy(const From& from, std::shared_ptr<T> to) {
    copy(from, to.get());
    keep(std::move(to));
  }
  template <class T, falx::detail::CommandAccessor To> void copy(std::shared_ptr<T> from, const To& to) {
    copy(from.get(), to);
    keep(std::move(from));
  }

  template <falx::detail::CommandAccessor To> void fill(const To& to, const typename To::value_type& value) {
    static_assert(!std::is_const_v<typename To::value_type>, "the destination of a fill must be writable");
    auto* first = static_cast<typename To::value_type*>(address_in(*this, to));
    if constexpr (To::index_type::dimensions > 1) {
      if (!layout_of(to).is_contiguous())
        return set_kernel(falx::detail::make_box_fill(*m_device, first, layout_of(to), value));
    }
    fill(first, value, to.size());
  }

  template <falx::detail::DeviceGlobal Global>
  void memcpy(Global& to, const void* from, std::size_t bytes = falx::detail::global_bytes<Global>,
              std::size_t offset = 0) {
    memcpy(locate(to, offset, bytes), from, bytes);
  }
  template <falx::detail::DeviceGlobal Global>
  void memcpy(void* to, const Global& from, std::size_t bytes = falx::detail::global_bytes<Global>,
              std::size_t offset = 0) {
    memcpy(to, locate(from, offset, bytes), bytes);
  }
  template <falx::detail::DeviceGlobal Global>
  void copy(const falx::detail::global_element<Global>* from, Global& to,
            std::size_t count = falx::detail::global_count<Global>, std::size_t offset = 0) {
    memcpy(to, from, falx::detail::checked_bytes("copy", count, sizeof(*from)),
           falx::detail::checked_bytes("copy", offset, sizeof(*from)));
  }
  template <falx::detail::DeviceGlobal Global>
  void copy(const Global& from, falx::detail::global_element<Global>* to,
            std::size_t count = falx::detail::global_count<Global>, std::size_t offset = 0) {
    memcpy(to, from, falx::detail::checked_bytes("copy", count, sizeof(*to)),
           falx::detail::checked_bytes("copy", offset, sizeof(*to)));
  }

  template <falx::detail::CommandAccessor Accessor> void update_host(const Accessor& elements) {
    require(elements);
    update_host_of(origin_of(elements).serial);
  }

private:
  friend queue;
  friend handler_extensions;
  friend falx::detail::internals;

  explicit handler(falx::detail::queue_state& owner);

  /// `rest` is [properties,] [offset | reduction...,] kernel.
  template <class Name, class Space, class First, class... Rest>
  void launch(const Space& space, First&& first, Rest&&... rest) {
    if constexpr (falx::detail::PropertyList<First>) {
      if constexpr (falx::detail::HasScratchSize<std::remove_cvref_t<First>>) {
        static_assert(std::is_same_v<Space, nd_range<Space::dimensions>>, "work_group_scratch_size needs an nd_range");
        m_scratch_offset = static_cast<std::uint32_t>(
            reserve_local(falx::detail::scratch_bytes(first), falx::detail::local_array_alignment));
      }
      launch_with<Name, std::remove_cvref_t<First>>(space, rest...);
    } else {
      launch_with<Name, no_properties>(space, first, rest...);
    }
  }

  template <class Name, class Properties, int Dimensions, class Kernel>
  void launch_with(range<Dimensions> extent, const Kernel& kernel) {
    launch_with<Name, Properties>(extent, id<Dimensions>(), kernel);
  }
  template <class Name, class Properties, int Dimensions, class Kernel>
  void launch_with(range<Dimensions> extent, id<Dimensions> offset, const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    if constexpr (std::is_same_v<Kernel, sycl::kernel>)
      fail_kernel_object();
    else
      set_flat_kernel(falx::detail::make_range_launch<name>(*m_device, extent, offset,
                                                            fit<name, Properties, item<Dimensions>>(kernel)));
  }
  template <class Name, class Properties, int Dimensions, class Kernel>
  void launch_with(nd_range<Dimensions> space, const Kernel& kernel) {
    using name = falx::detail::name_or<Name, Kernel>;
    if constexpr (std::is_same_v<Kernel, sycl::kernel>) {
      fail_kernel_object();
    } else {
      const auto& called = fit<name, Properties, nd_item<Dimensions>>(kernel);
      const auto& fitted = falx::detail::give_scratch<Properties>(called, m_scratch_offset);
      check_local_range(components(space.get_local_range()));
      set_kernel(falx::detail::make_nd_range_launch<name>(*m_device, space, m_local_bytes, fitted));
    }
  }
  template <class Name, class Properties, class Space, class First, class Second, class... Rest>
    requires(!std::is_same_v<First, id<Space::dimensions>>)
  void launch_with(Space space, const First& first, const Second& second, const Rest&... rest) {
    using falx::detail::launch_reductions;
    launch_reductions<Name, Properties>(*this, space, first, second, rest...);
  }

  template <class Name, int Dimensions, class Kernel>
  void launch_groups(range<Dimensions> groups, range<Dimensions> local, const Kernel& kernel) {
    check_local_range(components(local));
    set_kernel(falx::detail::make_hierarchical_launch<Name>(*m_device, groups, local, m_local_bytes, kernel));
  }

  /// `kernel` as something to call with an `Index` alone.
  template <class Name, class Properties, class Index, class Kernel> decltype(auto) fit(const Kernel& kernel) {
    using namespace falx::detail;
    if constexpr (KernelFor<Kernel, Index>) {
      name_kernel<Name, Properties, Kernel, Index>();
      return isolate_items<Kernel>(give_sub_group_size<call_of<Name, Properties, Kernel, Index>>(adapt<Index>(kernel)));
    } else {
      using wanted = std::conditional_t<KernelFor<Kernel, Index&>, Index, typename offsetless<Index>::type>;
      static_assert(KernelFor<Kernel, wanted&>,
                    "a kernel must be callable as const (not mutable), with an item or id for a range, an nd_item for "
                    "an nd_range or a group for parallel_for_work_group, of the same dimensions");
      name_kernel<Name, Properties, Kernel, wanted&>();
      return isolate_items<Kernel>(give_sub_group_size<call_of<Name, Properties, Kernel, wanted&>>(
          with_own_index<Index, wanted, std::remove_cvref_t<decltype(adapt<wanted&>(kernel))>>{
              adapt<wanted&>(kernel)}));
    }
  }
  template <class... Arguments, class Kernel> decltype(auto) adapt(const Kernel& kernel) {
    if constexpr (falx::detail::WantsKernelHandler<Kernel, Arguments...>)
      return falx::detail::with_kernel_handler<Kernel, Arguments...>{kernel, make_kernel_handler()};
    else
      return kernel;
  }

  template <class Accessor> falx::detail::placed_box place(const Accessor& elements) {
    return {address_in(*this, elements), box_of(elements)};
  }
  template <class Global> void* locate(const Global& variable, std::size_t offset, std::size_t bytes) const {
    return locate_global(*m_device, variable_of(variable), offset, bytes);
  }
  /// The shape of `like`, without gaps.
  static falx::detail::placed_box packed(const void* first, const falx::detail::element_box& like);
  void copy_box(const falx::detail::placed_box& from, const falx::detail::placed_box& to);
  void update_host_of(std::uint64_t serial);
  void fill_bytes(void* to, const void* pattern, std::size_t pattern_bytes, std::size_t count);
  bool may_fill_by_kernel(std::size_t alignment) const;
  void keep(std::shared_ptr<const void> memory);

  kernel_handler make_kernel_handler();
  falx::detail::constant_values& constants();

  [[noreturn]] static void fail_kernel_object();
  /// Puts the kernel on the program's list. Throws if the device lacks what its attributes ask for, or the command
  /// group uses a kernel bundle that lacks it.
  template <class Name, class Properties, class Kernel, class... Arguments> void name_kernel() {
    using namespace falx::detail;
    if constexpr (KernelFor<Kernel, Arguments...>) // the launch says what is wrong with any other
      name_call<call_of<Name, Properties, Kernel, Arguments...>, WantsKernelHandler<Kernel, Arguments...>>();
  }
  template <class Call, bool TakesKernelHandler> void name_call() {
    use_attributes(falx::detail::described::attributes_of<Call>, falx::detail::signature_of<typename Call::name>(),
                   falx::detail::last_fit_device<Call>);
    // Clang makes malformed GPU code of an inline variable that has a constructor.
    if constexpr (falx::detail::target::reaches_host)
      check_bundle(falx::detail::definition_of<Call, TakesKernelHandler>);
  }
  void use_attributes(const falx::detail::kernel_attributes& attributes, const char* signature,
                      std::atomic<const falx::detail::device*>& last_fit);
  /// Throws errc::nd_range if the kernel's attributes rule out work-groups of this size.
  void check_local_range(std::span<const std::size_t> local) const;
  /// Sets `local` to the size that the kernel requires, if it does.
  void take_required_size(std::size_t* local, std::size_t dimensions) const;
  void check_bundle(const falx::detail::kernel_definition& definition);
  /// For a kernel without work-groups, which must hold no local accessor.
  void set_flat_kernel(falx::detail::kernel_launch&& launch);
  void set_kernel(falx::detail::kernel_launch&& launch);
  void set_host_task(std::shared_ptr<void> object, std::size_t bytes, const falx::detail::object_places& places,
                     bool interop, void (*call)(void*, interop_handle));
  void set_action(falx::detail::action&& work);
  falx::detail::group_extras& extras();
  std::size_t reserve_local(std::size_t bytes, std::size_t alignment);
  event finish();

  falx::detail::queue_state* m_queue;
  const falx::detail::device* m_device;
  const falx::detail::kernel_attributes* m_attributes = nullptr;
  const char* m_kernel_signature = nullptr;
  std::size_t m_local_bytes = 0;
  std::uint32_t m_scratch_offset = 0; ///< in local memory, if the launch has work_group_scratch_size
  std::uint64_t m_first_local_serial = 0;
  bool m_has_action = false;
  falx::detail::action m_action;
  std::vector<falx::detail::command_ptr> m_after;
  std::unique_ptr<falx::detail::group_extras> m_extras; ///< null in a group of USM and events alone
};

} // namespace sycl
