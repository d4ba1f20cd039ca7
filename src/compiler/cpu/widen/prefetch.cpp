#include "compiler/cpu/widen/prefetch.hpp"

#include "compiler/cpu/analysis/evolution.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::cpu_passes {
namespace {

constexpr StringLiteral prefetch_mark = "falx.prefetch";
constexpr std::uint64_t cache_line = 64;
constexpr std::uint64_t distance = 4 * cache_line;
constexpr std::size_t most_streams = 32;

/// Its base is a pointer that the kernel has captured.
bool is_global(const Value* address) {
  const auto* base = dyn_cast<LoadInst>(getUnderlyingObject(address));
  return base != nullptr && points_into(base->getPointerOperand(), parameter::body);
}

bool leaps(const SCEV* address, const Loop& loop, ScalarEvolution& values) {
  // An index that may wrap hides in an extension, so the search goes through the whole expression.
  const bool has_short_step = SCEVExprContains(address, [&](const SCEV* part) {
    const auto* walk = dyn_cast<SCEVAddRecExpr>(part);
    if (walk == nullptr || walk->getLoop() != &loop) return false;
    const auto* step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(values));
    return step != nullptr && step->getAPInt().abs().ule(cache_line);
  });
  return !has_short_step && !values.isLoopInvariant(address, &loop);
}

} // namespace

void mark_for_prefetching(const kernel& source, function_pool& pool, Function& function) {
  if (!source.has_groups()) return;
  evolution known(function, pool.library());
  SmallVector<const SCEV*, most_streams> streams;
  for (Instruction* access : all(function)) {
    Value* pointer = getLoadStorePointerOperand(access);
    const Loop* loop = known.loops.getLoopFor(access->getParent());
    // In a loop, the rows of a work-group often read the same memory, and more would crowd the cache.
    if (pointer == nullptr || !is_global(pointer) || (loop != nullptr) != (source.group_dimensions == 1)) continue;
    const SCEV* address = known.values.getSCEV(pointer);
    const auto is_near = [&](const SCEV* other) {
      const auto apart = known.values.computeConstantDifference(address, other);
      return apart && apart->abs().ult(cache_line);
    };
    if ((loop != nullptr && !leaps(address, *loop, known.values)) || any_of(streams, is_near)) continue;
    access->setMetadata(prefetch_mark, MDNode::get(function.getContext(), {}));
    streams.push_back(address);
    if (streams.size() == most_streams) return;
  }
}

void emit_prefetch(IRBuilderBase& builder, const Instruction& access, Value* start, std::uint64_t bytes) {
  if (access.getMetadata(prefetch_mark) == nullptr) return;
  Value* for_reading = builder.getInt32(0);
  Value* into_all_levels = builder.getInt32(3);
  Value* as_data = builder.getInt32(1);
  for (std::uint64_t offset = 0; offset < bytes; offset += cache_line)
    builder.CreateIntrinsic(
        builder.getVoidTy(), Intrinsic::prefetch,
        {builder.CreatePtrAdd(start, builder.getInt64(distance + offset)), for_reading, into_all_levels, as_data});
}

} // namespace falx::cpu_passes
