#include "check/source_lines.hpp"

#include "check/libbacktrace.hpp"
#include "runtime/failure_text.hpp"

#include <map>
#include <mutex>
#include <string_view>

namespace falx::detail::check {
namespace {

void ignore_error(void*, const char*, int) {}

backtrace_state* debug_information() {
  static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  return state;
}

bool is_users(std::string_view file) {
  const std::string_view own = __FILE__;
  const std::string_view own_sources = own.substr(0, own.rfind("check/"));
  return file.find("include/falx/") == std::string_view::npos && file.find("/include/c++/") == std::string_view::npos &&
         !file.starts_with(own_sources);
}

int collect(void* lines, std::uintptr_t, const char* file, int line, const char*) {
  if (file != nullptr && line > 0 && is_users(file))
    static_cast<std::vector<std::string>*>(lines)->push_back(describe_line(file, static_cast<unsigned>(line)));
  return 0;
}

} // namespace

const std::vector<std::string>& lines_at(std::uintptr_t address) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::uintptr_t, std::vector<std::string>>; // kernels may run during exit
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(address);
  if (is_new) backtrace_pcinfo(debug_information(), address - 1, collect, ignore_error, &entry->second);
  return entry->second;
}

std::string calling_line() {
  std::string found;
  const auto stop_at_users = [](void* line, std::uintptr_t inside_call) {
    const std::vector<std::string>& lines = lines_at(inside_call + 1);
    if (!lines.empty()) *static_cast<std::string*>(line) = lines.front();
    return lines.empty() ? 0 : 1;
  };
  backtrace_simple(debug_information(), 0, stop_at_users, ignore_error, &found);
  return found;
}

[[gnu::no_sanitize("address")]] call_chain::call_chain(const void* frame, const void* outermost) {
  struct frame_record {
    const frame_record* caller;
    std::uintptr_t returns_to;
  };
  const auto* record = static_cast<const frame_record*>(frame);
  for (std::uintptr_t& address : m_returns) {
    if (record->caller <= record || record->caller >= outermost) break;
    address = record->returns_to;
    record = record->caller;
  }
}

std::vector<std::string> call_chain::lines() const {
  std::vector<std::string> all;
  for (const std::uintptr_t address : m_returns)
    if (address != 0) all.insert(all.end(), lines_at(address).begin(), lines_at(address).end());
  return all;
}

bool call_chain::same_place(const call_chain& other) const {
  if (m_returns == other.m_returns) return true;
  const std::vector<std::string> mine = lines();
  const std::vector<std::string> theirs = other.lines();
  return mine.empty() || theirs.empty() || mine == theirs;
}

} // namespace falx::detail::check
