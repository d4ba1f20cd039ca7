// What a kernel's attributes mean for its launches.
#pragma once

#include <falx/runtime/described.hpp>
#include <falx/runtime/device.hpp>

#include <string>

namespace falx::detail {

/// What the attributes ask for and `where` lacks, with the remedy; or an empty string.
std::string obstacle_to(const kernel_attributes& attributes, const device& where);

/// The most work-items that the attributes allow in a work-group.
std::size_t max_items_of(const kernel_attributes& attributes);

/// As info::kernel::attributes has them.
std::string spell(const kernel_attributes& attributes);

} // namespace falx::detail
