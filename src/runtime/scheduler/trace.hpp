// FALX_TRACE=file.json: commands and waits as a timeline, in the trace event format that Perfetto opens.
#pragma once

#include <falx/runtime/command.hpp>

#include <cstdint>
#include <string>

namespace falx::detail::trace {

/// The first call opens the file. Throws errc::invalid if that fails.
bool is_on();

/// What the timeline calls `work`. Empty for an action that only orders others.
std::string name_of(const action& work);

/// Writes `submitted` once it is complete.
void add(command_ptr submitted, std::string name);

/// Its lifetime shows as a wait of the calling thread.
class waiting {
public:
  explicit waiting(const char* name);
  waiting(const waiting&) = delete;
  waiting& operator=(const waiting&) = delete;
  ~waiting();

private:
  const char* m_name;
  std::uint64_t m_start; ///< 0 if there is no trace
};

} // namespace falx::detail::trace
