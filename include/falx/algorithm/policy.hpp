// The execution policies.
#pragma once

#include <falx/algorithm/iterator/facade.hpp>
#include <falx/api/api.hpp>
#include <falx/runtime/command.hpp>

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace falx::detail::algo {

struct host_side {
  bool parallel;
};

/// Makes an algorithm return without waiting.
struct deferral {
  std::vector<command_ptr> after; ///< what the algorithm waits for
  sycl::event done;               ///< set by the algorithm
};

struct device_side {
  std::optional<sycl::queue> chosen; ///< empty in dpcpp_default, so that a program that never uses it opens no device
  deferral* deferred = nullptr;

  [[nodiscard]] sycl::queue queue() const {
    if (chosen) return *chosen;
    static const sycl::queue shared;
    return shared;
  }
};

/// The base of every policy. The algorithms take this, so each is compiled at most once for the host and once for
/// devices, whatever the policy's name.
template <class Side> class policy {
public:
  constexpr explicit policy(Side side) : m_side(std::move(side)) {}
  friend constexpr const Side& side_of(const policy& subject) { return subject.m_side; }

private:
  Side m_side;
};

template <bool Parallel> struct host_policy : policy<host_side> {
  constexpr host_policy() : policy({Parallel}) {}
};

} // namespace falx::detail::algo

namespace oneapi::dpl::execution {

class sequenced_policy : public falx_detail::host_policy<false> {};
class unsequenced_policy : public falx_detail::host_policy<false> {};
class parallel_policy : public falx_detail::host_policy<true> {};
class parallel_unsequenced_policy : public falx_detail::host_policy<true> {};

inline constexpr sequenced_policy seq;
inline constexpr unsequenced_policy unseq;
inline constexpr parallel_policy par;
inline constexpr parallel_unsequenced_policy par_unseq;

struct DefaultKernelName;

/// Falx needs no kernel names: `KernelName` is accepted and has no effect.
template <class KernelName = DefaultKernelName>
class device_policy : public falx_detail::policy<falx_detail::device_side> {
public:
  using kernel_name = KernelName;

  device_policy() : device_policy(sycl::queue()) {}
  template <class Other> device_policy(const device_policy<Other>& other) : policy(side_of(other)) {}
  explicit device_policy(sycl::queue target) : policy({std::move(target)}) {}
  explicit device_policy(const sycl::device& target) : device_policy(sycl::queue(target)) {}
  explicit device_policy(falx_detail::device_side side) : policy(std::move(side)) {}

  [[nodiscard]] sycl::queue queue() const { return side_of(*this).queue(); }
  operator sycl::queue() const { return queue(); }
};

#if !defined(ONEDPL_USE_PREDEFINED_POLICIES) || ONEDPL_USE_PREDEFINED_POLICIES
inline const device_policy<> dpcpp_default{falx_detail::device_side{}};
#endif

template <class KernelName = DefaultKernelName> device_policy<KernelName> make_device_policy(sycl::queue target) {
  return device_policy<KernelName>(std::move(target));
}

template <class KernelName = DefaultKernelName>
device_policy<KernelName> make_device_policy(const sycl::device& target) {
  return device_policy<KernelName>(target);
}

template <class NewName, class OldName = DefaultKernelName>
device_policy<NewName>
make_device_policy(const device_policy<OldName>& other = device_policy<OldName>(falx_detail::device_side{})) {
  return other;
}

template <class T> struct is_execution_policy : std::false_type {};
template <> struct is_execution_policy<sequenced_policy> : std::true_type {};
template <> struct is_execution_policy<unsequenced_policy> : std::true_type {};
template <> struct is_execution_policy<parallel_policy> : std::true_type {};
template <> struct is_execution_policy<parallel_unsequenced_policy> : std::true_type {};
template <class KernelName> struct is_execution_policy<device_policy<KernelName>> : std::true_type {};

template <class T> inline constexpr bool is_execution_policy_v = is_execution_policy<T>::value;

} // namespace oneapi::dpl::execution

namespace oneapi::dpl {
using execution::is_execution_policy;
using execution::is_execution_policy_v;
} // namespace oneapi::dpl
