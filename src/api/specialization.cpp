// The values of specialization constants, and the table in which a kernel finds them.
#include "api/command_group.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <random>

namespace falx::detail {
namespace {

/// With as many slots as the square of the keys, every other multiplier will do; most tables get by with far fewer.
constant_hash find_perfect_hash(std::span<const std::uint64_t> keys) {
  constexpr int tries_for_each_size = 32;
  std::minstd_rand random; // NOLINT(*-random-generator-seed,cert-msc*): any sequence will do
  for (auto bits = static_cast<unsigned>(std::bit_width(keys.size()));; ++bits) {
    for (int attempt = 0; attempt < tries_for_each_size; ++attempt) {
      const constant_hash hash{std::uniform_int_distribution<std::uint64_t>()(random) | 1U, 64 - bits};
      std::vector<bool> taken(std::size_t{1} << bits);
      const auto take = [&](std::uint64_t key) {
        return !taken[hash.slot_of(key)] && (taken[hash.slot_of(key)] = true);
      };
      if (std::ranges::all_of(keys, take)) return hash;
    }
  }
}

std::vector<std::uint64_t> keys_for(const constant_values& values, const device& where) {
  std::vector<std::uint64_t> keys;
  for (const auto& [key, value] : values.entries) {
    const std::uint64_t own = where.runs_host_code() ? std::bit_cast<std::uintptr_t>(key.address) : key.name;
    if (own == 0)
      fail(sycl::errc::kernel_not_supported,
           "set_specialization_constant: the file that calls it has no code for %s; build it with the same "
           "--falx-targets as the kernel's",
           where.name.c_str());
    if (std::ranges::count(keys, own) != 0)
      fail(sycl::errc::invalid,
           "set_specialization_constant: two files have constants of one name, which %s cannot tell apart; rename one",
           where.name.c_str());
    keys.push_back(own);
  }
  return keys;
}

std::vector<std::byte> make_table(const constant_values& values, const device& where) {
  if (values.entries.empty()) return {};
  const std::vector<std::uint64_t> keys = keys_for(values, where);
  const constant_hash hash = find_perfect_hash(keys);
  std::vector<std::byte> table(sizeof hash + (sizeof(constant_slot) << (64 - hash.shift)));
  std::memcpy(table.data(), &hash, sizeof hash);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const constant_slot slot{keys[i], ceil_div(table.size(), alignof(constant_hash)) * alignof(constant_hash)};
    std::memcpy(&table[sizeof hash + (hash.slot_of(slot.key) * sizeof slot)], &slot, sizeof slot);
    table.resize(slot.offset);
    table.insert(table.end(), values.entries[i].value.begin(), values.entries[i].value.end());
  }
  return table;
}

} // namespace

void constant_values::set(constant_key key, const void* value, std::size_t bytes) {
  std::erase_if(entries, [&](const entry& each) { return each.key.address == key.address; });
  const auto* first = static_cast<const std::byte*>(value);
  entries.push_back({key, {first, first + bytes}});
}

const void* constant_values::find(constant_key key) const {
  const auto found = std::ranges::find_if(entries, [&](const entry& each) { return each.key.address == key.address; });
  return found != entries.end() ? found->value.data() : nullptr;
}

void require_constants(group_extras& extras, const device& where) {
  const auto table = std::make_shared<std::vector<std::byte>>(make_table(extras.constants, where));
  const std::size_t bytes = table->size();
  const buffer_ptr buffer = make_buffer_state({.shape = make_box<1>({bytes, bytes}, {}, 1),
                                               .alignment = alignof(constant_hash),
                                               .data = table->data(),
                                               .owner = table},
                                              {});
  const buffer_use use = buffer->use_of_all(sycl::access_mode::read, where);
  extras.requirements.push_back({buffer, use, extras.kernel_handler_serial, buffer->address_for(use)});
}

} // namespace falx::detail

namespace sycl {

kernel_handler handler::make_kernel_handler() {
  const falx::detail::buffer_origin table = falx::detail::make_unbound_origin(0);
  extras().kernel_handler_serial = table.serial;
  return kernel_handler(table);
}

falx::detail::constant_values& handler::constants() {
  if (extras().bundle)
    falx::detail::fail(
        errc::invalid,
        "specialization constant: the command group uses a kernel bundle, which has the values; use either, not both");
  return m_extras->constants;
}

} // namespace sycl
