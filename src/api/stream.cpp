// The host's side of sycl::stream: it formats and prints what a kernel has logged.
#include "api/command_group.hpp"
#include "api/serial.hpp"
#include "api/service_queues.hpp"

#include <falx/api/stream.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <map>
#include <sstream>

namespace falx::detail {
namespace {

/// The CPU task that this thread is running: a work-group, or a few items of a range.
thread_local std::uint64_t current_task = 0;

void run_tasks_singly(const void* object, std::size_t begin, std::size_t end, scratch_memory scratch) {
  const auto& inner = *static_cast<const kernel_launch*>(object);
  for (current_task = begin; current_task < end; ++current_task)
    std::get<cpu_work>(inner.work).run(inner.object.get(), current_task, current_task + 1, scratch);
}

void finish_tasks(const void* object, scratch_memory scratch) {
  const auto& inner = *static_cast<const kernel_launch*>(object);
  if (const auto finish = std::get<cpu_work>(inner.work).finish) finish(inner.object.get(), scratch);
}

void number_tasks(kernel_launch& launch) {
  auto* work = std::get_if<cpu_work>(&launch.work);
  if (work == nullptr) return;
  launch.object = std::make_shared<kernel_launch>(launch);
  work->run = run_tasks_singly;
  work->finish = finish_tasks;
}

/// Collects each work-item's text, and passes it on whole at a flush.
class stream_formatter {
public:
  void add(const stream_record& record) {
    std::ostringstream& out = resume(record.item);
    switch (record.kind) {
    case record_kind::text: out << std::string_view(reinterpret_cast<const char*>(&record + 1), record.bytes); break;
    case record_kind::signed_integer:
      if ((out.flags() & std::ios::basefield) == std::ios::dec)
        out << static_cast<std::int64_t>(record.bits);
      else
        out << (record.bits & (~std::uint64_t{0} >> (64 - 8 * record.bytes)));
      break;
    case record_kind::unsigned_integer: out << record.bits; break;
    case record_kind::floating: out << std::bit_cast<double>(record.bits); break;
    case record_kind::pointer: out << std::bit_cast<const void*>(record.bits); break;
    case record_kind::width: out.width(static_cast<int>(record.bits)); break;
    case record_kind::precision: out.precision(static_cast<int>(record.bits)); break;
    case record_kind::manipulator: manipulate(static_cast<sycl::stream_manipulator>(record.bits)); break;
    case record_kind::end: break;
    }
    item_state& item = m_items[record.item];
    item = {std::move(item.text) + out.str(), out.flags(), out.width(), out.precision()};
    if (std::exchange(m_flush, false)) m_output += std::exchange(item.text, {});
  }

  std::string finish() {
    for (const auto& [key, item] : m_items) m_output += item.text;
    return std::move(m_output);
  }

private:
  struct item_state {
    std::string text;
    std::ios::fmtflags flags = std::ios::dec;
    std::streamsize width = 0;
    std::streamsize precision = 6;
  };

  std::ostringstream& resume(std::uint64_t key) {
    const item_state& item = m_items[key];
    m_scratch.str({});
    m_scratch.flags(item.flags);
    m_scratch.width(item.width);
    m_scratch.precision(item.precision);
    return m_scratch;
  }

  void manipulate(sycl::stream_manipulator which) {
    using enum sycl::stream_manipulator;
    switch (which) {
    case endl: m_scratch.put('\n'); [[fallthrough]];
    case flush: m_flush = true; break;
    case dec: m_scratch << std::dec; break;
    case hex: m_scratch << std::hex; break;
    case oct: m_scratch << std::oct; break;
    case noshowbase: m_scratch << std::noshowbase; break;
    case showbase: m_scratch << std::showbase; break;
    case noshowpos: m_scratch << std::noshowpos; break;
    case showpos: m_scratch << std::showpos; break;
    case fixed: m_scratch << std::fixed; break;
    case scientific: m_scratch << std::scientific; break;
    case hexfloat: m_scratch << std::hexfloat; break;
    case defaultfloat: m_scratch << std::defaultfloat; break;
    }
  }

  std::map<std::uint64_t, item_state> m_items;
  std::ostringstream m_scratch;
  bool m_flush = false;
  std::string m_output;
};

void print(const device& where, const stream_log& log) {
  std::uint64_t wanted = 0;
  transfer_now(where, copy_action{.to = &wanted, .from = log.memory, .row_bytes = sizeof wanted});
  const std::size_t bytes = std::min<std::size_t>(wanted, log.capacity);
  std::vector<std::byte> records(bytes);
  transfer_now(where, copy_action{.to = records.data(), .from = log.memory + 1, .row_bytes = bytes});

  stream_formatter formatter;
  for (std::size_t at = 0; at + sizeof(stream_record) <= bytes;) {
    const auto& record = *reinterpret_cast<const stream_record*>(records.data() + at);
    if (record.kind == record_kind::end) break;
    formatter.add(record);
    at += stream_log::size_of(record.kind, record.bytes);
  }
  const std::string text = formatter.finish();
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
  static_cast<void>(std::fflush(stdout));
  if (wanted > log.capacity)
    static_cast<void>(
        std::fputs("falx: a kernel's output was cut short; give its sycl::stream a larger total size\n", stderr));
}

} // namespace

std::uint64_t streaming_item() { return current_task * cpu::largest_work_group + cpu::work_item::local_linear_id(); }

command_ptr submit_with_streams(const queue_state& queue, action work, std::span<const command_ptr> after,
                                std::vector<stream_memory> streams) {
  const device& where = *queue.target;
  // The logs are cleared at once, so that nothing is in flight if the kernel is refused.
  for (const stream_memory& stream : streams)
    transfer_now(where, fill_action{stream.log.memory, {std::byte{}}, sizeof(std::uint64_t) + stream.log.capacity});
  for (kernel_launch* launch = std::get_if<kernel_launch>(&work); launch != nullptr; launch = launch->follow_up.get())
    number_tasks(*launch);
  const command_ptr kernel = submit(*queue.commands, std::move(work), after);
  const auto print_all = [&where, streams = std::move(streams)] {
    for (const stream_memory& stream : streams) print(where, stream.log);
  };
  return submit(*queue.commands, host_action{print_all}, {&kernel, 1});
}

} // namespace falx::detail

namespace sycl {

stream::stream(std::size_t total_bytes, std::size_t work_item_bytes, handler& commands, const property_list&)
    : m_total_bytes(total_bytes), m_work_item_bytes(work_item_bytes),
      m_serial(next_serial(falx::detail::serial_kind::stream)) {
  // A character on its own takes 32 bytes of log, and a manipulator 24.
  constexpr std::size_t largest_total = std::size_t{8} << 20U;
  const std::size_t capacity = 64 * (std::min(total_bytes, largest_total) + 1024);
  auto memory = falx::detail::allocate_patiently(falx::detail::device_of(commands), sizeof(std::uint64_t) + capacity);
  m_log = {reinterpret_cast<std::uint64_t*>(memory.get()), capacity};
  falx::detail::internals::extras(commands).streams.push_back({std::move(memory), m_log});
}

} // namespace sycl
