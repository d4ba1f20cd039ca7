// The device selectors.
#pragma once

#include <falx/api/devices/device.hpp>

#include <concepts>
#include <utility>
#include <vector>

namespace falx::detail {

int default_score(const sycl::device& candidate, format_set formats);

/// Ranks devices of one kind. 0 is for one that is taken only if it is asked for, or the last of its kind.
int rank_in_kind(const sycl::device& candidate);

/// Scores as the default selector does, except that FALX_DEVICE only breaks ties.
class aspect_filter {
public:
  aspect_filter(std::vector<sycl::aspect> wanted, std::vector<sycl::aspect> denied, format_set formats, bool tangles);
  int operator()(const sycl::device& candidate) const;

private:
  std::vector<sycl::aspect> m_wanted;
  std::vector<sycl::aspect> m_denied;
  format_set m_formats;
  bool m_tangles;
};

} // namespace falx::detail

namespace sycl {

// These are functions of one type, so that a program can choose among them with ?: or an assignment.
// Each file has its own default selector, which prefers a GPU only if that file has code for it.
static inline int default_selector_v(const device& candidate) {
  return falx::detail::default_score(candidate, falx::detail::file_formats);
}
inline int cpu_selector_v(const device& candidate) {
  return candidate.is_cpu() ? falx::detail::rank_in_kind(candidate) : -1;
}
inline int gpu_selector_v(const device& candidate) {
  return candidate.is_gpu() ? falx::detail::rank_in_kind(candidate) : -1;
}
inline int accelerator_selector_v(const device& candidate) { return candidate.is_accelerator() ? 1 : -1; }

FALX_DETAIL_INLINE falx::detail::aspect_filter aspect_selector(const std::vector<aspect>& wanted,
                                                               const std::vector<aspect>& denied = {}) {
  return {wanted, denied, falx::detail::file_formats, falx::detail::file_has_tangles};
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

template <format_set Formats> class default_selector : public sycl::device_selector {
public:
  int operator()(const sycl::device& candidate) const override { return default_score(candidate, Formats); }
};

} // namespace falx::detail

namespace sycl {

using default_selector = falx::detail::default_selector<falx::detail::file_formats>;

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
