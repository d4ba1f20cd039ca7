#pragma once

#include "support/support.hpp"

#include <falx/runtime/memory.hpp>
#include <falx/runtime/queue.hpp>

#include <algorithm>

namespace falx::test {

/// libfalx's side of the default device.
inline const detail::device& default_device() {
  return **std::ranges::max_element(detail::visible_devices(), {}, [](const detail::device* each) {
    return detail::default_score(*each, detail::file_formats);
  });
}

} // namespace falx::test
