#include <falx/api/property_list.hpp>
#include <falx/core/exception.hpp>

#include <array>

namespace falx::detail {

void fail_missing_property(property_key key) {
  constexpr std::array names{"queue::in_order",
                             "queue::enable_profiling",
                             "queue::discard_events",
                             "queue::priority_low",
                             "queue::priority_normal",
                             "queue::priority_high",
                             "queue::adopted_stream",
                             "graph::no_cycle_check",
                             "graph::assume_buffer_outlives_graph",
                             "graph::updatable",
                             "graph::enable_profiling",
                             "node::depends_on",
                             "node::depends_on_all_leaves",
                             "memory_pool::initial_threshold",
                             "memory_pool::maximum_size",
                             "memory_pool::read_only",
                             "memory_pool::zero_init",
                             "no_init",
                             "buffer::use_host_ptr",
                             "buffer::use_mutex",
                             "buffer::context_bound",
                             "reduction::initialize_to_identity",
                             "queue::immediate_command_list",
                             "queue::no_immediate_command_list"};
  fail(sycl::errc::invalid, "get_property: the object was not constructed with property::%s; ask has_property first",
       names.at(static_cast<unsigned>(key)));
}

} // namespace falx::detail
