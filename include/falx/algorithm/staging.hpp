// Turns the iterators that an algorithm is given into ones that its patterns can use.
#pragma once

#include <falx/algorithm/call.hpp>
#include <falx/algorithm/elements.hpp>
#include <falx/algorithm/iterator/accessible.hpp>
#include <falx/algorithm/iterator/detached.hpp>
#include <falx/algorithm/iterator/direct.hpp>
#include <falx/algorithm/iterator/transform.hpp>
#include <falx/algorithm/iterator/walker.hpp>
#include <falx/algorithm/iterator/zip.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

namespace falx::detail::algo {

/// The user vouches for it, or it refers to no memory. A pointer is not among these, nor is the iterator of a
/// vector: their addresses tell more.
template <class It>
concept Trusted =
    !std::is_pointer_v<It> && !is_of_usm_container<It> && RandomAccess<It> &&
    ((dpl::is_indirectly_device_accessible_v<It> && sycl::is_device_copyable_v<It>) || is_iota_iterator<It>);

/// It knows how to get to the device by itself.
template <class It>
concept SelfStaging =
    BuiltOnFacade<It> && requires(const It& it, call& device, use how) { on_device(it, device, how); };

/// Whether a view with this detached iterator is for the device to evaluate. The host evaluates a view of one of its
/// own containers, whose function may then use anything that the host has.
template <class It>
inline constexpr bool is_device_view =
    Trusted<It> || SelfStaging<It> ||
    (std::contiguous_iterator<It> && !is_of_host_container<It> && sycl::is_device_copyable_v<value_of<It>>);
template <class Value, class Reference, class Base, class F>
inline constexpr bool is_device_view<detached_iterator<Value, Reference, Base, F>> =
    is_device_view<Base> && is_device_function<F>;
template <class... Its> inline constexpr bool is_device_view<dpl::zip_iterator<Its...>> = (is_device_view<Its> && ...);
template <class It, class F> inline constexpr bool is_device_view<dpl::transform_iterator<It, F>> = is_device_view<It>;
template <class It, class Map>
inline constexpr bool is_device_view<dpl::permutation_iterator<It, Map>> = is_device_view<It>;
template <class It> inline constexpr bool is_device_view<std::reverse_iterator<It>> = is_device_view<It>;
template <class It> inline constexpr bool is_device_view<std::move_iterator<It>> = is_device_view<It>;

template <class It> auto to_host(call& host, const It& first, use how) {
  if constexpr (std::contiguous_iterator<It>) {
    if (how.count != 0) host.require_host_reach(std::to_address(first), signature_of<It>());
    return std::to_address(first);
  } else if constexpr (RandomAccess<It>) {
    // The elements of a std::vector<bool> share their words.
    if (std::is_same_v<value_of<It>, bool> && std::is_class_v<reference_of<It>> && how.mode != access::read)
      host.run_serially();
    return first;
  } else {
    const auto positions = std::make_shared<std::vector<It>>(1, first);
    host.keep(positions);
    host.run_serially();
    return walker<It>(*positions);
  }
}

template <class It>
concept RefersToMemory =
    RandomAccess<It> && (std::is_lvalue_reference_v<reference_of<It>> || is_instance<reference_of<It>, std::tuple>);

/// Calls `visit` with the address of what `element` refers to, if it is a reference or a tuple of them.
template <class Reference, class Visit>
void visit_addresses([[maybe_unused]] Reference&& element, [[maybe_unused]] const Visit& visit) {
  if constexpr (std::is_lvalue_reference_v<Reference>)
    visit(std::addressof(element));
  else if constexpr (is_instance<Reference, std::tuple>)
    std::apply(
        [&]<class... Parts>(Parts&&... parts) { (algo::visit_addresses(std::forward<Parts>(parts), visit), ...); },
        std::forward<Reference>(element));
}

/// Refuses an iterator that refers, itself or through its base(), to memory that the host cannot read.
template <class Blamed, class It> void require_host_reach(const call& device, const It& it, bool backwards) {
  if constexpr (std::contiguous_iterator<It>)
    device.require_host_reach(std::to_address(it) - (backwards ? 1 : 0), signature_of<Blamed>());
  else if constexpr (is_instance<It, std::tuple>)
    std::apply([&](const auto&... parts) { (algo::require_host_reach<Blamed>(device, parts, backwards), ...); }, it);
  else if constexpr (requires { requires !std::is_same_v<std::remove_cvref_t<decltype(it.base())>, It>; })
    algo::require_host_reach<Blamed>(device, it.base(), backwards != is_instance<It, std::reverse_iterator>);
  else if constexpr (RefersToMemory<It>)
    algo::visit_addresses(algo::at(it, backwards ? -1 : 0),
                          [&](const void* address) { device.require_host_reach(address, signature_of<Blamed>()); });
}

/// An iterator that nothing is known of: the host copies its elements to an array, and back.
template <class It> value_of<It>* stage_elements(call& device, const It& edge, use how) {
  using T = value_of<It>;
  static_assert(!std::is_void_v<T>, "a device policy cannot write to an inserter: size the output first");
  static_assert(sycl::is_device_copyable_v<T>, "a device policy needs elements that are device copyable");
  constexpr bool writable = std::is_assignable_v<reference_of<It>, T&> && !std::is_same_v<reference_of<It>, T>;
  if (!writable) how.mode = access::read;
  const auto check = [&device, edge, backwards = how.backwards] {
    algo::require_host_reach<It>(device, edge, backwards);
  };
  if (how.mode != access::append && how.count != 0) check();

  const auto walk = [edge, backwards = how.backwards](auto visit) {
    return [=](void* array, std::size_t count) {
      It it = edge;
      if constexpr (requires { --it; })
        for (std::size_t i = 0; backwards && i < count; ++i) --it;
      for (std::size_t i = 0; i < count; ++i, static_cast<void>(++it)) visit(it, static_cast<T*>(array) + i);
    };
  };
  const auto gather = [](auto& it, T* element) { ::new (static_cast<void*>(element)) T(*it); };
  const auto scatter = []([[maybe_unused]] auto& it, [[maybe_unused]] T* element) {
    if constexpr (writable) *it = *element;
  };
  auto* const array = static_cast<T*>(device.stage(sizeof(T), how, signature_of<It>(), walk(gather), walk(scatter)));
  if (how.mode == access::append) device.before_appending(check); // until then it may have no element to look at
  return array;
}

template <class It> auto* place_array(call& device, const It& edge, use how) {
  using T = std::remove_reference_t<reference_of<It>>;
  if (std::is_const_v<T>) how.mode = access::read;
  // Its assignment may look at the old value.
  if (!Plain<T> && how.mode == access::write) how.mode = access::update;
  return static_cast<T*>(device.place(std::to_address(edge), sizeof(T), how, signature_of<It>()));
}

template <class It> auto pass_directly(const call& device, const It& it, use how) {
  if constexpr (checked && std::is_lvalue_reference_v<reference_of<It>>) {
    if (how.count != 0 && (std::contiguous_iterator<It> || !device.on_gpu()))
      device.require_device_reach(std::addressof(algo::at(it, how.backwards ? -1 : 0)), signature_of<It>());
  }
  if constexpr (std::contiguous_iterator<It>)
    return std::to_address(it);
  else
    return it;
}

/// How to use what an adaptor only consults, or may change in part, when the adaptor is used as `how`.
constexpr use beneath(use how, access mode) {
  return {how.count, how.mode == access::read ? access::read : mode, how.backwards,
          how.unbounded || how.mode == access::append};
}

/// The same sequence for a kernel. Adaptors are rebuilt over their staged bases, so their functions run on the device.
template <class It> auto to_device(call& device, const It& it, use how) {
  if constexpr (SelfStaging<It>) {
    return on_device(it, device, how);
  } else if constexpr (is_instance<It, dpl::direct_iterator>) {
    return algo::pass_directly(device, algo::detach<true>(it.base()), how);
  } else if constexpr (is_instance<It, std::counted_iterator> && RandomAccess<It>) {
    return algo::to_device(device, it.base(), how);
  } else if constexpr (OfStandardView<It>) {
    return algo::to_device(device, algo::detach<false>(it), how);
  } else if constexpr (is_instance<It, detached_iterator> && is_device_view<It>) {
    constexpr bool whole_elements = is_instance<typename It::function_type, tuple_maker>;
    return it.over(algo::to_device(device, it.base(), whole_elements ? how : beneath(how, access::update)));
  } else if constexpr (is_instance<It, dpl::zip_iterator>) {
    return std::apply(
        [&](const auto&... parts) { return dpl::make_zip_iterator(algo::to_device(device, parts, how)...); },
        it.base());
  } else if constexpr (is_instance<It, dpl::transform_iterator>) {
    return dpl::make_transform_iterator(algo::to_device(device, it.base(), beneath(how, access::update)), it.functor());
  } else if constexpr (is_instance<It, dpl::permutation_iterator>) {
    const auto source = algo::to_device(device, it.base(), {how.count, beneath(how, access::update).mode, false, true});
    return algo::permutation_like(
        it, source, [&](const auto& map) { return algo::to_device(device, map, beneath(how, access::read)); });
  } else if constexpr (is_instance<It, std::reverse_iterator>) {
    how.backwards = !how.backwards;
    return std::make_reverse_iterator(algo::to_device(device, it.base(), how));
  } else if constexpr (is_instance<It, std::move_iterator>) {
    return std::make_move_iterator(algo::to_device(device, it.base(), how));
  } else if constexpr (Trusted<It>) {
    return algo::pass_directly(device, it, how);
  } else if constexpr (std::contiguous_iterator<It>) {
    return algo::place_array(device, it, how);
  } else {
    return algo::stage_elements(device, it, how);
  }
}

} // namespace falx::detail::algo
