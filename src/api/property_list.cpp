#include <falx/api/property_list.hpp>
#include <falx/core/exception.hpp>

#include <array>

namespace falx::detail {

void fail_missing_property(property_key key) {
  constexpr std::array names{"queue::in_order",
                             "queue::enable_profiling",
                             "no_init",
                             "buffer::use_host_ptr",
                             "buffer::use_mutex",
                             "buffer::context_bound",
                             "reduction::initialize_to_identity"};
  fail(sycl::errc::invalid, "get_property: the object was not constructed with property::%s; ask has_property first",
       names.at(static_cast<unsigned>(key)));
}

} // namespace falx::detail
