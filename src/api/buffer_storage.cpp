#include "api/buffer_storage.hpp"

#include "api/service_queues.hpp"

#include <algorithm>
#include <bit>

namespace falx::detail {
namespace {

constexpr std::uint64_t only(std::size_t replica) { return std::uint64_t{1} << replica; }

bool is_done(const command_ptr& user) { return is_known_complete(*user); }

/// Lets is_done() know of the first commands that are complete. Asking a driver costs about as much as a launch.
void ask_in_turn(std::span<const command_ptr> list) {
  for (const command_ptr& user : list)
    if (status(*user) != command_status::complete) break;
}

/// Drops complete commands whenever the list would grow, so its cost and its size follow the number still running.
void add_user(std::vector<command_ptr>& list, const command_ptr& user) {
  if (list.size() >= 8 && list.size() == list.capacity()) {
    if (list.size() >= 1024) ask_in_turn(list);
    std::erase_if(list, is_done);
    list.reserve(2 * list.size());
  }
  if (list.empty() || list.back() != user) list.push_back(user);
}

} // namespace

buffer_storage::buffer_storage(const buffer_setup& setup, std::size_t bytes, bool must_use_host_pointer,
                               std::mutex* program_mutex)
    : m_program_mutex(program_mutex), m_bytes(bytes), m_allocate(setup.allocate),
      m_must_wait(setup.borrowed || setup.allocate), m_host_is_fixed(must_use_host_pointer && setup.data != nullptr),
      m_replicas(2, {&cpu_device(), nullptr}), m_valid(bytes, 0), m_users(std::max<std::size_t>(bytes, 1), {}) {
  if (setup.data == nullptr) return;
  const std::size_t place = setup.in_place || m_host_is_fixed ? host : initial_data;
  m_replicas[place].memory = {setup.owner,
                              const_cast<void*>(setup.data)}; // NOLINT(*-const-cast): written only in place
  m_valid = {bytes, only(place)};
  require_alignment(setup.alignment);
}

buffer_storage::~buffer_storage() {
  std::vector<command_ptr> all;
  prepare({.region = {0, std::max<std::size_t>(m_bytes, 1)}, .touched = {}, .reach = {}, .writes = true}, all);
  try {
    if (m_must_wait) {
      for (const command_ptr& user : all) wait(*user);
      return;
    }
    std::vector<std::shared_ptr<const void>> memory;
    memory.reserve(m_replicas.size());
    for (replica& copy : m_replicas) memory.emplace_back(std::move(copy.memory));
    release_after(std::move(memory), all);
  } catch (const sycl::exception&) { // in a forked child, where the parent's commands do not go on
  }
}

std::size_t buffer_storage::replica_on(const device& where) {
  if (&where != m_latest.where) m_latest = {&where, find_or_add_replica(where.root())};
  return m_latest.replica;
}

std::size_t buffer_storage::find_or_add_replica(const device& where) {
  auto found = std::ranges::find(m_replicas, &where, &replica::where);
  if (found == m_replicas.end()) found = m_replicas.insert(found, {&where, nullptr});
  if (!found->memory && m_bytes != 0) {
    found->memory = where.shares_host_memory && m_allocate ? m_allocate() : allocate_patiently(where, m_bytes);
    if (!found->memory) fail(sycl::errc::memory_allocation, "buffer: its allocator gave null for %zu bytes", m_bytes);
  }
  m_host_is_fixed = m_host_is_fixed || where.shares_host_memory;
  return static_cast<std::size_t>(found - m_replicas.begin());
}

std::byte* buffer_storage::address_on(const device& where) {
  return static_cast<std::byte*>(m_replicas[replica_on(where)].memory.get());
}

void buffer_storage::leave_host_data() {
  if (m_host_is_fixed || !m_replicas[host].memory) return;
  std::swap(m_replicas[host], m_replicas[initial_data]);
  m_valid.update({0, m_bytes}, [](byte_span, replica_set& valid) {
    if ((valid & only(host)) != 0) valid ^= only(host) | only(initial_data);
  });
}

void buffer_storage::require_alignment(std::size_t alignment) {
  if (reinterpret_cast<std::uintptr_t>(m_replicas[host].memory.get()) % alignment != 0) leave_host_data();
}

command_ptr buffer_storage::transfer(byte_span span, std::size_t from, std::size_t to,
                                     std::span<const command_ptr> after) {
  const auto address = [&](std::size_t index) {
    return static_cast<std::byte*>(m_replicas[index].memory.get()) + span.begin;
  };
  const device& mover = *m_replicas[m_replicas[to].where->shares_host_memory ? from : to].where;
  return submit(transfer_queue(mover), copy_action{.to = address(to), .from = address(from), .row_bytes = span.size()},
                after);
}

// Users that are complete are dropped here, which lets the runs that they kept apart join again.
void buffer_storage::collect(byte_span region, bool writers, bool for_host_accessor, std::vector<command_ptr>& after) {
  m_users.update(region, [&](byte_span, users& run) {
    std::vector<command_ptr>& list = writers ? run.writers : run.readers;
    std::erase_if(list, is_done);
    after.insert(after.end(), list.begin(), list.end());
  });
  for (auto& [thread, list] : m_host_users) {
    if (for_host_accessor && thread == std::this_thread::get_id()) continue;
    std::erase_if(list, [](const host_user& each) { return is_done(each.end); });
    for (const host_user& each : list)
      if (each.writes == writers && each.region.begin < region.end && region.begin < each.region.end)
        after.push_back(each.end);
  }
  std::erase_if(m_host_users, [](const auto& entry) { return entry.second.empty(); });
}

void buffer_storage::prepare(const buffer_use& use, std::vector<command_ptr>& after, bool for_host_accessor) {
  const std::size_t first_writer = after.size();
  collect(use.region, true, for_host_accessor, after);
  const std::size_t writer_count = after.size() - first_writer;
  const byte_span skipped = use.discards ? use.touched : byte_span{use.reach.end, use.reach.end};
  for (const byte_span needed : {byte_span{use.reach.begin, skipped.begin}, byte_span{skipped.end, use.reach.end}}) {
    if (needed.begin >= needed.end) continue;
    const std::size_t to = replica_on(*use.where);
    m_valid.update(needed, [&](byte_span span, replica_set& valid) {
      if (valid == 0 || (valid & only(to)) != 0) return;
      const auto from = static_cast<std::size_t>(std::countr_zero(valid));
      const command_ptr moved = transfer(span, from, to, std::span(after).subspan(first_writer, writer_count));
      valid |= only(to);
      m_users.update(use.region, [&](byte_span, users& run) { add_user(run.writers, moved); });
      after.push_back(moved);
    });
  }
  if (use.writes) collect(use.region, false, for_host_accessor, after);
}

void buffer_storage::record_write(const buffer_use& use) {
  m_was_written = true;
  m_reads = 0;
  const replica_set written = only(replica_on(*use.where));
  m_valid.update(use.reach, [&](byte_span, replica_set& valid) { valid = written; });
}

void buffer_storage::record_command(const buffer_use& use, const command_ptr& user,
                                    std::span<const command_ptr> after) {
  if (use.writes) record_write(use);
  // All kernels that read an input would follow the copy that brought it, since no one waits for that copy.
  const bool asks_writers = !use.writes && ++m_reads >= 16 && std::has_single_bit(m_reads);
  m_users.update(use.region, [&](byte_span, users& run) {
    if (asks_writers) ask_in_turn(run.writers);
    if (use.writes) {
      run.writers.assign(1, user);
      run.readers.clear();
    } else if (!run.readers.empty() && std::ranges::count(after, run.readers.back()) > 0) {
      run.readers.back() = user; // a chain of readers needs only its end
    } else {
      add_user(run.readers, user);
    }
  });
}

// A user event follows no command, so it cannot stand for the earlier users.
void buffer_storage::record_user_event(const buffer_use& use, const command_ptr& end) {
  if (use.writes) record_write(use);
  m_users.update(use.region, [&](byte_span, users& run) { add_user(use.writes ? run.writers : run.readers, end); });
}

void buffer_storage::record_host_accessor(const buffer_use& use, const command_ptr& end) {
  if (use.writes) record_write(use);
  std::vector<host_user>& own = m_host_users[std::this_thread::get_id()];
  if (own.size() == own.capacity()) {
    std::erase_if(own, [](const host_user& each) { return is_done(each.end); });
    own.reserve(2 * own.size());
  }
  own.push_back({use.region, use.writes, end});
}

} // namespace falx::detail
