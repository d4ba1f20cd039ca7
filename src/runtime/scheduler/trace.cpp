#include "runtime/scheduler/trace.hpp"

#include "runtime/environment.hpp"
#include "runtime/scheduler/graph.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <iomanip>
#include <mutex>
#include <set>

namespace falx::detail::trace {
namespace {

/// The timeline's "processes".
enum group { host_threads = 1, queues = 2 };

class timeline {
public:
  explicit timeline(const std::string& path) : m_file(path) {
    if (!m_file)
      fail(sycl::errc::invalid, "FALX_TRACE: cannot write \"%s\": %s. Name another file, or unset it.", path.c_str(),
           std::strerror(errno));
    m_file << std::fixed << std::setprecision(3)
           << R"([{"ph":"M","name":"process_name","pid":1,"args":{"name":"Host threads"}},)" << '\n'
           << R"({"ph":"M","name":"process_name","pid":2,"args":{"name":"Queues"}})";
  }

  void add(command_ptr submitted, std::string name) {
    const std::scoped_lock lock(m_mutex);
    if (!m_file.is_open()) return;
    m_open.push_back({std::move(submitted), std::move(name)});
    for (; !m_open.empty() && status(*m_open.front().subject) == command_status::complete; m_open.pop_front())
      write(m_open.front());
  }

  void add_wait(const char* name, std::uint64_t start) {
    const std::uint64_t end = now_ns();
    const std::scoped_lock lock(m_mutex);
    write_span(name, host_threads, static_cast<std::uint64_t>(syscall(SYS_gettid)), start, end);
  }

  void close() {
    const std::scoped_lock lock(m_mutex);
    for (const entry& each : m_open)
      if (each.subject->is_settled()) write(each);
    m_open.clear();
    m_file << "]\n";
    m_file.close();
  }

private:
  struct entry {
    command_ptr subject;
    std::string name;
  };

  void write(const entry& done) {
    const command_queue& queue = *done.subject->queue;
    if (m_named.insert(queue.number).second)
      m_file << ",\n"
             << R"({"ph":"M","name":"thread_name","pid":2,"tid":)" << queue.number << R"(,"args":{"name":)"
             << std::quoted(queue.target->name) << "}}";
    try {
      const std::uint64_t ended = time_of(*done.subject, command_time::ended);
      write_span(done.name, queues, queue.number, time_of(*done.subject, command_time::started), ended);
    } catch (const sycl::exception&) { // a GPU that has faulted has no times to give
    }
  }

  void write_span(const std::string& name, group where, std::uint64_t row, std::uint64_t start, std::uint64_t end) {
    const auto microseconds = [](std::uint64_t ns) { return static_cast<double>(ns) / 1000; };
    m_file << ",\n"
           << R"({"ph":"X","name":)" << std::quoted(name) << R"(,"pid":)" << where << R"(,"tid":)" << row << R"(,"ts":)"
           << microseconds(start - m_origin) << R"(,"dur":)" << microseconds(end - start) << '}';
  }

  std::mutex m_mutex;
  std::ofstream m_file;
  std::uint64_t m_origin = now_ns();
  std::deque<entry> m_open;
  std::set<std::uint64_t> m_named;
};

/// Null if there is no trace. It outlives the program's static objects.
timeline* the_timeline() {
  static const unsigned generation = process_generation();
  static timeline* const instance = []() -> timeline* {
    const std::string path = setting("FALX_TRACE");
    if (path.empty()) return nullptr;
    auto* made = new timeline(path);
    std::atexit([] {
      if (is_on()) the_timeline()->close();
    });
    return made;
  }();
  return process_generation() == generation ? instance : nullptr; // the file is the parent's
}

std::string with_bytes(const char* verb, std::size_t bytes) {
  return std::string(verb) + " " + std::to_string(bytes) + " bytes";
}

} // namespace

bool is_on() { return the_timeline() != nullptr; }

std::string name_of(const action& work) {
  if (const auto* launch = std::get_if<kernel_launch>(&work)) return kernel_name(launch->signature);
  if (const auto* copy = std::get_if<copy_action>(&work))
    return with_bytes("copy", copy->row_bytes * copy->rows * copy->planes);
  if (const auto* fill = std::get_if<fill_action>(&work))
    return with_bytes("fill", fill->pattern.size() * fill->count * fill->rows);
  if (const auto* prefetch = std::get_if<prefetch_action>(&work)) return with_bytes("prefetch", prefetch->bytes);
  if (std::holds_alternative<native_action>(work) && !is_host_task(work)) return "native command";
  if (std::holds_alternative<graph_action>(work)) return "command graph";
  return is_host_task(work) ? "host task" : "";
}

void add(command_ptr submitted, std::string name) { the_timeline()->add(std::move(submitted), std::move(name)); }

waiting::waiting(const char* name) : m_name(name), m_start(is_on() ? now_ns() : 0) {}

waiting::~waiting() {
  if (m_start != 0) the_timeline()->add_wait(m_name, m_start);
}

} // namespace falx::detail::trace
