#include "api/kernel_attributes.hpp"

#include "runtime/images/kernel_table.hpp"

#include <falx/api/handler.hpp>
#include <falx/core/exception.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace falx::detail {
namespace {

using sizes = std::span<const std::size_t>;

sizes given(const std::size_t (&list)[3]) { return {std::begin(list), std::ranges::find(list, 0)}; }

/// Code for three dimensions often launches in one, and the other way round.
std::array<std::size_t, 3> in_three_dimensions(sizes list) {
  std::array<std::size_t, 3> result{1, 1, 1};
  std::ranges::copy_backward(list, result.end());
  return result;
}

bool fits_within(sizes list, const auto& limits) {
  return std::ranges::equal(in_three_dimensions(list), limits, std::less_equal());
}

std::size_t product(sizes list) { return std::reduce(list.begin(), list.end(), std::size_t{1}, std::multiplies()); }

std::string joined(sizes list) {
  std::string text;
  for (const std::size_t size : list) text += (text.empty() ? "" : ",") + std::to_string(size);
  return text;
}

} // namespace

std::string obstacle_to(const kernel_attributes& attributes, const device& where) {
  if (attributes.sub_group_size != 0 && std::ranges::count(where.sub_group_sizes, attributes.sub_group_size) == 0)
    return "sub-groups of " + std::to_string(attributes.sub_group_size) + " work-items, and " + where.name + " has " +
           joined(where.sub_group_sizes) + ". Choose from info::device::sub_group_sizes";
  if (const sizes required = given(attributes.required_size);
      !fits_within(required, where.max_work_item_sizes) || product(required) > where.max_work_group_size)
    return "work-groups of {" + joined(required) + "}, and " + where.name + " has at most " +
           std::to_string(where.max_work_group_size) + " work-items in one. Require a smaller size";
  return missing_aspect(attributes.aspects, where);
}

std::size_t max_items_of(const kernel_attributes& attributes) {
  std::size_t most = attributes.max_items != 0 ? attributes.max_items : SIZE_MAX;
  for (const sizes list : {given(attributes.required_size), given(attributes.max_size)})
    if (!list.empty()) most = std::min(most, product(list));
  return most;
}

std::string spell(const kernel_attributes& attributes) {
  std::string text;
  const auto add = [&](const char* name, sizes list) {
    if (!list.empty() && list.front() != 0)
      text.append(text.empty() ? "" : " ").append(name) += "(" + joined(list) + ")";
  };
  add("reqd_work_group_size", given(attributes.required_size));
  add("work_group_size_hint", given(attributes.size_hint));
  add("reqd_sub_group_size", {&attributes.sub_group_size, 1});
  return text;
}

} // namespace falx::detail

namespace sycl {

using namespace falx::detail;

void handler::use_attributes(const kernel_attributes& attributes, const char* signature,
                             std::atomic<const falx::detail::device*>& last_fit) {
  m_attributes = &attributes;
  m_kernel_signature = signature;
  if (last_fit.load(std::memory_order_relaxed) == m_device) return;
  if (const std::string obstacle = obstacle_to(attributes, *m_device); !obstacle.empty())
    fail(errc::kernel_not_supported, "The kernel %s requires %s.", kernel_name(signature).c_str(), obstacle.c_str());
  last_fit.store(m_device, std::memory_order_relaxed);
}

void handler::check_local_range(std::span<const std::size_t> local) const {
  if (m_attributes == nullptr || product(local) == 0) return;
  const auto refuse = [&](const char* rule, const std::string& limit) {
    fail(errc::nd_range, "The kernel %s %s %s, and the local range is {%s}. Change the launch or the attribute.",
         kernel_name(m_kernel_signature).c_str(), rule, limit.c_str(), joined(local).c_str());
  };
  if (const sizes required = given(m_attributes->required_size);
      !required.empty() && in_three_dimensions(required) != in_three_dimensions(local))
    refuse("requires work-groups of", "{" + joined(required) + "}");
  if (const sizes most = given(m_attributes->max_size); !most.empty() && !fits_within(local, in_three_dimensions(most)))
    refuse("allows work-groups of at most", "{" + joined(most) + "}");
  if (m_attributes->max_items != 0 && product(local) > m_attributes->max_items)
    refuse("allows work-groups of at most", std::to_string(m_attributes->max_items) + " work-items");
}

void handler::take_required_size(std::size_t* local, std::size_t dimensions) const {
  const std::array<std::size_t, 3> required = in_three_dimensions(given(m_attributes->required_size));
  std::ranges::copy(std::span(required).last(dimensions), local);
}

} // namespace sycl
