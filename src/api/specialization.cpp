// The table of specialization constants of a command group.
#include "api/command_group.hpp"

#include <cstring>

namespace falx::detail {

void require_constants(group_extras& extras, const device& where) {
  const std::size_t bytes = extras.constants.size();
  const auto table = std::make_shared<std::vector<std::byte>>(std::move(extras.constants));
  const buffer_ptr buffer = make_buffer_state({.shape = make_box<1>({bytes, bytes}, {}, 1),
                                               .alignment = alignof(constant_entry),
                                               .data = table->data(),
                                               .owner = table},
                                              {});
  const buffer_use use = buffer->use_of_all(sycl::access_mode::read, where);
  extras.requirements.push_back({buffer, use, extras.kernel_handler_serial, buffer->address_for(use)});
}

} // namespace falx::detail

namespace sycl {

using falx::detail::constant_entry;

kernel_handler handler::make_kernel_handler() {
  const falx::detail::buffer_origin table = falx::detail::make_unbound_origin(0);
  extras().kernel_handler_serial = table.serial;
  return kernel_handler(table);
}

const std::byte* handler::constants() {
  if (extras().bundle)
    falx::detail::fail(
        errc::invalid,
        "specialization constant: the command group uses a kernel bundle, which has the values; use either, not both");
  return m_extras->constants.empty() ? nullptr : m_extras->constants.data();
}

// A new entry goes in front, where it hides an earlier value of the same constant.
void handler::set_constant(falx::detail::constant_key key, const void* value, std::size_t bytes) {
  if (constants() == nullptr) m_extras->constants.resize(sizeof(constant_entry));
  std::vector<std::byte>& table = m_extras->constants;
  const constant_entry entry{key, (1 + falx::detail::ceil_div(bytes, sizeof(constant_entry))) * sizeof(constant_entry)};
  table.insert(table.begin(), entry.bytes, std::byte{});
  std::memcpy(table.data(), &entry, sizeof entry);
  std::memcpy(table.data() + sizeof entry, value, bytes);
}

} // namespace sycl
