#include "compiler/cpu/analysis/records.hpp"

#include "compiler/cpu/analysis/evolution.hpp"
#include "compiler/cpu/analysis/lockstep.hpp"

#include <map>

namespace falx::cpu_passes {
namespace {

constexpr std::size_t most_fields = 8;
constexpr std::size_t most_bytes = 32;
constexpr std::size_t most_open = 16; ///< a limit on build time

bool may_be_field(const Instruction& access, const shape_analysis& shapes) {
  if (!is_scattered(access, shapes)) return false;
  Type* type = getLoadStoreType(&access);
  const unsigned bits = type->getScalarSizeInBits();
  return (type->isIntegerTy() || type->isFloatingPointTy()) && isPowerOf2_32(bits) && bits >= 8 && bits <= 64;
}

} // namespace

/// Accesses at known distances from `origin`, with nothing between them that keeps them from being done at once.
struct record_analysis::neighbours {
  const SCEV* origin;
  Type* type;
  std::map<std::int64_t, const Instruction*> by_offset;
};

record_analysis::record_analysis(Function& function, const shape_analysis& shapes, const TargetLibraryInfo& library) {
  evolution addresses(function, library);
  std::vector<neighbours> loads;
  std::vector<neighbours> stores;
  const auto close = [&](std::vector<neighbours>& open) {
    for (neighbours& each : open) add(each, shapes);
    open.clear();
  };
  for (BasicBlock& block : function) {
    for (Instruction& access : block) {
      const bool is_field = may_be_field(access, shapes);
      const bool is_store = is_field && isa<StoreInst>(access);
      if (access.mayHaveSideEffects() || access.isAtomic()) close(loads);
      if (!is_store && (access.mayHaveSideEffects() || (access.mayReadFromMemory() && !is_invariant_read(access))))
        close(stores);
      if (!is_field) continue;
      const SCEV* address = addresses.values.getSCEV(getLoadStorePointerOperand(&access));
      std::vector<neighbours>& open = is_store ? stores : loads;
      const auto joins = [&](neighbours& others) {
        if (others.type != getLoadStoreType(&access)) return false;
        const auto distance = addresses.values.computeConstantDifference(address, others.origin);
        // Stores that overlap must keep their order.
        return distance && distance->srem(others.type->getScalarSizeInBits() / 8) == 0 &&
               others.by_offset.try_emplace(distance->getSExtValue(), &access).second;
      };
      if (any_of(open, joins)) continue;
      if (is_store || open.size() == most_open) close(open);
      open.push_back({address, getLoadStoreType(&access), {{0, &access}}});
    }
    close(loads);
    close(stores);
  }
}

void record_analysis::add(neighbours& found, const shape_analysis& shapes) {
  const std::int64_t size = found.type->getScalarSizeInBits() / 8;
  for (auto next = found.by_offset.begin(); next != found.by_offset.end();) {
    record made{};
    for (std::int64_t offset = next->first; next != found.by_offset.end() && next->first == offset &&
                                            made.fields.size() < std::min(most_fields, most_bytes / size);
         offset += size)
      made.fields.push_back(next++->second);
    if (made.fields.size() < 2) continue;
    const auto [first, last] = std::ranges::minmax_element(made.fields, &Instruction::comesBefore);
    made.leader = (isa<LoadInst>(*first) ? first : last) - made.fields.begin();
    made.is_dense = shapes.guess(getLoadStorePointerOperand(made.fields[made.leader])) ==
                    size * static_cast<std::int64_t>(made.fields.size());
    const record& kept = m_records.emplace_back(std::move(made));
    for (const Instruction* field : kept.fields) m_of_field[field] = &kept;
  }
}

} // namespace falx::cpu_passes
