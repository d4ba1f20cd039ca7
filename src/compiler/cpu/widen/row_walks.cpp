#include "compiler/cpu/widen/row_walks.hpp"

#include "compiler/cpu/analysis/evolution.hpp"
#include "compiler/cpu/analysis/lockstep.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace falx::cpu_passes {
namespace {

constexpr std::size_t largest_loop = 24;
constexpr unsigned rounds_at_once = 4;

bool walks_along_rows(const Loop& loop, const shape_analysis& shapes, ScalarEvolution& values) {
  BasicBlock& body = *loop.getHeader();
  if (loop.getNumBlocks() != 1 || body.size() > largest_loop || shapes.diverges(body) ||
      any_of(body, [](const Instruction& each) { return each.mayHaveSideEffects() || each.isAtomic(); }))
    return false;
  return any_of(body, [&](Instruction& each) {
    if (!is_scattered(each, shapes)) return false;
    const auto* address = dyn_cast<SCEVAddRecExpr>(values.getSCEV(getLoadStorePointerOperand(&each)));
    if (address == nullptr || address->getLoop() != &loop) return false;
    const auto* step = dyn_cast<SCEVConstant>(address->getStepRecurrence(values));
    return step != nullptr && step->getAPInt() == each.getDataLayout().getTypeStoreSize(each.getType());
  });
}

} // namespace

void unroll_row_walks(function_pool& pool, Function& function, lane_set lanes) {
  evolution known(function, pool.library());
  auto loops = known.loops.getLoopsInPreorder();
  if (loops.empty()) return;
  const shape_analysis shapes(function, lanes);
  erase_if(loops, [&](const Loop* loop) { return !walks_along_rows(*loop, shapes, known.values); });
  UnrollLoopOptions options{};
  options.Count = rounds_at_once;
  options.Runtime = options.AllowExpensiveTripCount = true;
  for (Loop* loop : loops)
    UnrollLoop(loop, options, &known.loops, &known.values, &known.dominators, &known.assumptions, &pool.target(),
               nullptr, true);
  known.values.forgetAllLoops();
  if (!loops.empty()) pool.run(pipeline::canonical, function);
}

} // namespace falx::cpu_passes
