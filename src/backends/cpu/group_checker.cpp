#include "backends/cpu/group_checker.hpp"

#include "backends/cpu/kernel_scope.hpp"

#include <algorithm>

namespace falx::detail::cpu {
namespace {

[[noreturn]] void report(std::uint32_t item, const std::string& line, const std::string& text) {
  item_name who = running_item_name();
  who.local_linear_id = item;
  std::rethrow_exception(make_failure(who, line, text));
}

std::string innermost(const std::vector<std::string>& lines) { return lines.empty() ? "" : lines.front(); }

/// "a.cpp:3 from a.cpp:9"
std::string whole(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "" : " from ") + line;
  return text;
}

const char* noun_for(team_kind kind) {
  if (kind == team_kind::work_group) return "work-group";
  return kind == team_kind::sub_group ? "sub-group" : "group";
}

} // namespace

void group_checker::access(std::uint32_t item, const void* memory, std::size_t bytes, check::access_kind kind,
                           std::uintptr_t code) {
  const auto found = m_races.note(item, memory, bytes, kind, code);
  if (!found) return;
  const check::race_detector::access& earlier = found->earlier;
  const std::string other_line = innermost(check::lines_at(earlier.code));
  report(item, innermost(check::lines_at(code)),
         "race on byte " + std::to_string(found->offset) + " of local memory: item " + std::to_string(item) +
             (kind.is_atomic ? " atomically" : "") + (kind.is_write ? " writes" : " reads") + " what item " +
             std::to_string(earlier.item) + (earlier.kind.is_atomic ? " atomically" : "") +
             (earlier.kind.is_write ? " wrote" : " read") + (other_line.empty() ? "" : " at " + other_line) +
             ". Put a group_barrier between the two, or use atomic_ref for both");
}

void group_checker::on_collective(const collective& held) {
  const std::uint32_t first = held.items.front();
  const std::string what = held.is_barrier ? "barrier" : "collective";
  if (held.first_absent)
    report(first, place_of(first),
           "only " + std::to_string(held.items.size()) + " of the " + std::to_string(held.team_size) +
               " items of the " + noun_for(held.kind) + " reach this " + what + "; item " +
               std::to_string(*held.first_absent) + " has returned. Every item must reach it");
  for (const std::uint32_t item : held.items)
    if (!m_places[item].same_place(m_places[first]))
      report(item, place_of(item),
             "the items of a " + std::string(noun_for(held.kind)) + " reach a " + what + " in different places: item " +
                 std::to_string(item) + " at " + whole(m_places[item].lines()) + ", item " + std::to_string(first) +
                 " at " + whole(m_places[first].lines()) + ". Move it out of the branch");
  // An opportunistic group may well join lanes of different rounds.
  for (const std::uint32_t item : held.items)
    if (held.kind != team_kind::lanes && m_rounds[item] != m_rounds[first])
      report(item, place_of(item),
             "items " + std::to_string(first) + " and " + std::to_string(item) + " of a " + noun_for(held.kind) +
                 " reach this " + what + " in different rounds of a loop. Every item must reach it in the same rounds");

  if (held.kind == team_kind::work_group)
    m_races.next_phase();
  else
    m_races.synchronize(held.items);
}

std::string group_checker::place_of(std::uint32_t item) const { return innermost(m_places[item].lines()); }

} // namespace falx::detail::cpu
