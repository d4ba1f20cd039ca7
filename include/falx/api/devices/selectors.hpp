// The device selectors.
#pragma once

#include <falx/api/devices/device.hpp>

#include <concepts>
#include <utility>
#include <vector>

namespace falx::detail {

int default_score(const sycl::device& candidate, bool program_has_gpu_code);

/// Scores as the default selector does, except that FALX_DEVICE only breaks ties.
class aspect_filter {
public:
  aspect_filter(std::vector<sycl::aspect> wanted, std::vector<sycl::aspect> denied, bool gpu_code, bool tangles);
  int operator()(const sycl::device& candidate) const;

private:
  std::vector<sycl::aspect> m_wanted;
  std::vector<sycl::aspect> m_denied;
  bool m_gpu_code;
  bool m_tangles;
};

} // namespace falx::detail

namespace sycl {

// These are functions of one type, so that a program can choose among them with ?: or an assignment.
// Each file has its own default selector, which prefers a GPU only if that file has code for it.
static inline int default_selector_v(const device& candidate) {
  return falx::detail::default_score(candidate, falx::detail::has_gpu_code);
}
inline int cpu_selector_v(const device& candidate) { return candidate.is_cpu() ? 1 : -1; }
inline int gpu_selector_v(const device& candidate) { return candidate.is_gpu() ? 1 : -1; }
inline int accelerator_selector_v(const device& candidate) { return candidate.is_accelerator() ? 1 : -1; }

FALX_DETAIL_INLINE falx::detail::aspect_filter aspect_selector(const std::vector<aspect>& wanted,
                                                               const std::vector<aspect>& denied = {}) {
  return {wanted, denied, falx::detail::has_gpu_code, falx::detail::file_has_tangles};
}
template <std::same_as<aspect>... Others> FALX_DETAIL_INLINE auto aspect_selector(aspect first, Others... others) {
  return aspect_selector(std::vector<aspect>{first, others...});
}
template <aspect... Wanted> FALX_DETAIL_INLINE auto aspect_selector() {
  return aspect_selector(std::vector<aspect>{Wanted...});
}

/// The base of SYCL 1.2.1's selectors.
class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& candidate) const = 0;
  virtual device select_device() const;
};

} // namespace sycl

namespace falx::detail {

template <bool HasGpuCode> class default_selector : public sycl::device_selector {
public:
  int operator()(const sycl::device& candidate) const override { return default_score(candidate, HasGpuCode); }
};

} // namespace falx::detail

namespace sycl {

using default_selector = falx::detail::default_selector<falx::detail::has_gpu_code>;

class cpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

class gpu_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

class accelerator_selector : public device_selector {
public:
  int operator()(const device& candidate) const override;
};

/// SYCL 1.2.1's host device ran kernels on the CPU.
class host_selector : public cpu_selector {};

} // namespace sycl
