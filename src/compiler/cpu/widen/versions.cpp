#include "compiler/cpu/widen/versions.hpp"

#include "compiler/cpu/analysis/cost.hpp"
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/items/private_arrays.hpp"
#include "compiler/cpu/widen/full_loops.hpp"
#include "compiler/cpu/widen/prefetch.hpp"
#include "compiler/cpu/widen/reconverge.hpp"
#include "compiler/cpu/widen/row_walks.hpp"
#include "compiler/cpu/widen/short_branches.hpp"
#include "compiler/cpu/widen/vector_math.hpp"
#include "compiler/cpu/widen/widener.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include <bit>

namespace falx::cpu_passes {
namespace {

constexpr unsigned narrow_width = 8;

// Limits on build time, in instructions of one item.
constexpr unsigned largest_to_widen = 4000;
constexpr unsigned largest_to_widen_twice = 600;
constexpr unsigned largest_to_fill_512_bits = 1200; ///< the narrow version fills only half of such a register
constexpr unsigned largest_to_widen_thrice = 200;

/// Below this cost, the few items at the end of a row are not worth a version of their own.
constexpr double least_for_masked_end = 500;

/// A vector has a copy of the private variables for each lane, on the stack of the thread.
constexpr std::uint64_t most_private_bytes_in_a_vector = std::uint64_t{256} << 10U;

/// A copy of `item` in the terms that the widener knows.
Function& prepare_for_lanes(const kernel& source, function_pool& pool, Function& item) {
  Function& copy = pool.clone(item);
  if (any_of(all(copy), [](const Instruction* each) { return each->getType()->isVectorTy(); }))
    pool.run(pipeline::scalarize, copy);
  adopt_math(copy);
  mark_for_prefetching(source, pool, copy);
  return copy;
}

refusal make_canonical(function_pool& pool, Function& function) {
  if (function.getInstructionCount() > largest_to_widen) return "it is too large";
  for (AllocaInst* variable : all<AllocaInst>(function)) split_into_elements(*variable);
  pool.run(pipeline::canonical, function);
  if (!schedule::can_order(function)) return "it has a computed goto";
  return std::nullopt;
}

void widen(function_pool& pool, Function& function, lane_set lanes) {
  if (lanes.trust == premise::pattern && add_full_loops(function, shape_analysis(function, lanes)))
    pool.run(pipeline::canonical, function);
  for (AllocaInst* variable : all<AllocaInst>(function))
    if (element_size(*variable) != 0) spread_elements(*variable, lanes.width);
  widener(function, lanes, pool).run();
  pool.run(pipeline::promote, function);
}

/// More lanes hide the latency of a long chain, or of what a loop carries, for as long as the registers last.
unsigned wide_width(const kernel& source, const Function& function, const shape_analysis& shapes,
                    const TargetTransformInfo& target) {
  unsigned most_carried_bits = 0;
  for (const Loop* loop : shapes.order().loops().getLoopsInPreorder()) {
    unsigned bits = 0;
    for (const PHINode& phi : loop->getHeader()->phis())
      if (!shapes.of(&phi)) bits += function.getDataLayout().getTypeSizeInBits(phi.getType());
    most_carried_bits = std::max(most_carried_bits, bits);
  }
  const unsigned room = register_file_bits(target, function) * 3 / 4;
  // From this length on, the processor does not reach the next vector while it waits. 16 floats are one register.
  constexpr double long_chain = 48;
  const bool waits = most_carried_bits != 0 ||
                     (vector_bits(function) == 512 && function.getInstructionCount() <= largest_to_widen_twice / 2 &&
                      longest_float_chain(shapes, target) >= long_chain);
  // A row of a work-group of several dimensions often has only 16 items.
  if (waits && most_carried_bits * 32 * 2 <= room && source.group_dimensions <= 1) return 32;
  return most_carried_bits * 16 <= room ? 16 : narrow_width;
}

/// Whether the address of `load` depends on what it has read in an earlier round, as in a search or a walk along a
/// list.
bool feeds_itself(const LoadInst& load, const Loop& loop) {
  SetVector<const Instruction*> sources;
  sources.insert(&load);
  for (std::size_t next = 0; next < sources.size(); ++next)
    for (const Value* operand : sources[next]->operands()) {
      if (operand == &load) return true;
      if (const auto* source = dyn_cast<Instruction>(operand); source != nullptr && loop.contains(source))
        sources.insert(source);
    }
  return false;
}

/// A short kernel that waits for each load before the next. Only more lanes can put more loads in flight.
bool waits_for_its_loads(Function& function, const shape_analysis& shapes) {
  constexpr unsigned longest = 100;
  return function.getInstructionCount() <= longest && any_of(all<LoadInst>(function), [&](const LoadInst* load) {
           const Loop* loop = shapes.order().loops().getLoopFor(load->getParent());
           return loop != nullptr && !shapes.guess(load->getPointerOperand()) && feeds_itself(*load, *loop);
         });
}

unsigned speculative_width(const kernel& source, Function& function, const shape_analysis& shapes,
                           const cost_per_item& cost, const TargetTransformInfo& target) {
  if (cost.lane_work >= cost.vector / 4 && !waits_for_its_loads(function, shapes)) return narrow_width;
  const unsigned size = function.getInstructionCount();
  if (size <= largest_to_widen_twice) return wide_width(source, function, shapes, target);
  return size <= largest_to_fill_512_bits && vector_bits(function) == 512 ? 16 : narrow_width;
}

/// Replaces `id` with the sum of its value in lane 0 and the lane, and gives that.
Value* split_off_lane(IRBuilderBase& builder, Function& function, parameter id, std::uint64_t lane_bits) {
  using namespace PatternMatch;
  Value* given = argument(function, id);
  const auto instructions = all(function);
  Value* lane = argument(function, parameter::lane);
  Value* first = builder.CreateAnd(given, ~lane_bits);
  Value* sum = builder.CreateOr(first, lane, "", true);
  for (Instruction* each : instructions) {
    // The optimiser does not see through a truncation that has several users.
    const auto is_id = m_TruncOrSelf(m_CombineOr(m_Specific(given), m_Specific(sum)));
    const APInt* number = nullptr;
    Value* part = nullptr;
    if (match(each, m_And(is_id, m_APInt(number))) && number->getBitWidth() <= 64)
      part = (number->getZExtValue() & lane_bits) == 0 ? first : (number->ule(lane_bits) ? lane : nullptr);
    else if (match(each, m_LShr(is_id, m_APInt(number))) && number->uge(std::popcount(lane_bits)))
      part = first;
    if (part != nullptr)
      each->setOperand(0, builder.CreateTrunc(part, each->getType()));
    else
      each->replaceUsesOfWith(given, sum);
  }
  return sum;
}

/// Makes the ids of `function` those of lane `lane` of a sub-group that starts at the given ids.
void express_by_lane(const kernel& source, Function& function, bool lies_in_one_row) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const std::uint64_t lane_bits = source.sub_group_size - 1;
  Value* linear = split_off_lane(builder, function, parameter::linear, lane_bits);
  if (source.group_dimensions == 1 || lies_in_one_row) {
    split_off_lane(builder, function, parameter::x, lane_bits);
    for (LoadInst* load : all<LoadInst>(function)) {
      if (source.group_dimensions == 1 || offset_from(load->getPointerOperand(), parameter::state) != extent_offset(0))
        continue;
      Value* rounded = IRBuilder<>(load->getNextNode()).CreateAnd(load, ~lane_bits);
      load->replaceUsesWithIf(rounded, [&](const Use& use) { return use.getUser() != rounded; });
    }
    return;
  }
  Value* rest = builder.CreateTrunc(linear, builder.getInt32Ty());
  for (const auto [axis, id] : enumerate(std::array{parameter::x, parameter::y, parameter::z})) {
    Value* extent =
        builder.CreateTrunc(load_extent(builder, source, argument(function, parameter::state), axis), rest->getType());
    Value* outer = axis + 1 < source.group_dimensions ? builder.CreateUDiv(rest, extent) : builder.getInt32(0);
    argument(function, id)
        ->replaceAllUsesWith(
            builder.CreateZExt(builder.CreateSub(rest, builder.CreateMul(outer, extent)), builder.getInt64Ty()));
    rest = outer;
  }
}

/// Tells the optimiser that `size - (linear id & ~(width - 1))`, from which the headers get a sub-group's size, is at
/// least the width. The lanes that a shuffle reads then become constants.
void assume_complete(const kernel& source, Function& function) {
  using namespace PatternMatch;
  const auto is_extent = [](const Value* value, unsigned axis) {
    const auto* load = dyn_cast<LoadInst>(value);
    return load != nullptr && offset_from(load->getPointerOperand(), parameter::state) == extent_offset(axis);
  };
  if (source.group_dimensions != 1) return;
  for (BinaryOperator* difference : all<BinaryOperator>(function)) {
    Value* size = nullptr;
    const APInt* mask = nullptr;
    constexpr unsigned id_bits = protocol::largest_work_group - 1;
    if (!match(difference, m_Sub(m_TruncOrSelf(m_Value(size)),
                                 m_And(m_TruncOrSelf(m_Specific(source.linear_id(function))), m_APInt(mask)))) ||
        !is_extent(size, 0) || mask->getBitWidth() < 16 ||
        (mask->getZExtValue() & id_bits) != id_bits + 1 - source.sub_group_size)
      continue;
    IRBuilder<> builder(difference->getNextNode());
    Value* bounded = builder.CreateBinaryIntrinsic(Intrinsic::umax, difference,
                                                   ConstantInt::get(difference->getType(), source.sub_group_size));
    difference->replaceUsesWithIf(bounded, [&](const Use& use) { return use.getUser() != bounded; });
  }
}

refusal widen_for_sub_group(const kernel& source, function_pool& pool, Function& function, bool is_complete) {
  if (is_complete) assume_complete(source, function);
  express_by_lane(source, function, is_complete);
  pool.run(is_complete ? pipeline::after_inlining : pipeline::tidy, function);
  if (refusal why = make_canonical(pool, function)) return why;
  const lane_set lanes{lane_set::layout::sub_group, source.sub_group_size,
                       is_complete ? premise::pattern : premise::none, false, !is_complete};
  merge_short_branches(pool, function, lanes);
  if (refusal why = reconverge_at_collectives(pool, function, lanes)) return why;
  if (refusal why = find_lockstep_hazard(function, shape_analysis(function, lanes))) return why;
  widen(pool, function, lanes);
  return std::nullopt;
}

} // namespace

row_versions make_row_versions(const kernel& source, function_pool& pool, Function& item) {
  const auto scalar_because = [&](const std::string& reason) { return row_versions{{}, &item, "scalar: " + reason}; };
  if (source.freedom != protocol::item_freedom::any) return scalar_because("its items share accumulators");
  const auto fits_the_stack = [&](unsigned width) {
    return private_bytes(item) * width <= most_private_bytes_in_a_vector;
  };
  if (!fits_the_stack(narrow_width)) return scalar_because("its private variables are too large for vectors");
  Function& prepared = prepare_for_lanes(source, pool, item);
  if (refusal why = make_canonical(pool, prepared)) return scalar_because(*why);
  const lane_set any_row{lane_set::layout::row, narrow_width, premise::no_wrap};
  merge_short_branches(pool, prepared, any_row);
  if (prepared.getInstructionCount() <= largest_to_widen_twice) unroll_row_walks(pool, prepared, any_row);

  // The conservative version takes the vectors that are left over, and those for which the speculative one's premises
  // fail.
  const shape_analysis conservative(prepared, any_row);
  if (refusal why = find_lockstep_hazard(prepared, conservative)) return scalar_because(*why);
  const cost_per_item conservative_cost = estimate_cost(prepared, conservative, pool);
  const bool conservative_pays = conservative_cost.vector < conservative_cost.scalar;

  const shape_analysis trusting(prepared,
                                {lane_set::layout::row, narrow_width, premise::pattern, source.group_dimensions == 1});
  const cost_per_item trusting_cost = estimate_cost(prepared, trusting, pool);
  const bool is_small = prepared.getInstructionCount() <= largest_to_widen_twice;
  const unsigned width =
      fits_the_stack(32) ? speculative_width(source, prepared, trusting, trusting_cost, pool.target()) : narrow_width;
  const lane_set speculative{lane_set::layout::row, width, premise::pattern, trusting.lanes().long_rows};
  const bool speculative_pays =
      trusting_cost.vector < trusting_cost.scalar &&
      (width > narrow_width || (is_small && trusting_cost.vector < 0.8 * conservative_cost.vector)) &&
      !find_lockstep_hazard(prepared, shape_analysis(prepared, speculative));
  if (!conservative_pays && !speculative_pays) return scalar_because("vectors would be slower");

  row_versions made{{}, &prepared, std::to_string(speculative_pays ? width : narrow_width) + " lanes"};
  const lane_set masked{lane_set::layout::row, narrow_width, premise::no_wrap, false, true};
  const bool masked_pays = conservative_cost.scalar > least_for_masked_end &&
                           conservative_cost.vector * narrow_width < 1.5 * conservative_cost.scalar &&
                           prepared.getInstructionCount() <= largest_to_widen_thrice;
  for (const auto& [pays, lanes] : {std::pair(speculative_pays, speculative),
                                    std::pair(conservative_pays, conservative.lanes()), std::pair(masked_pays, masked)})
    if (pays) widen(pool, *made.vectors.emplace_back(&pool.clone(prepared), lanes.width, lanes.masked).code, lanes);
  return made;
}

refusal make_sub_group_versions(const kernel& source, function_pool& pool, Function& item, sub_group_versions& made) {
  if (source.freedom != protocol::item_freedom::any)
    return "its items share accumulators and use sub-group collectives";
  Function& prepared = prepare_for_lanes(source, pool, item);
  if (prepared.getInstructionCount() <= largest_to_widen_twice) {
    Function& complete = pool.clone(prepared);
    if (!widen_for_sub_group(source, pool, complete, true)) made.complete = &complete;
  }
  made.any = &prepared;
  return widen_for_sub_group(source, pool, prepared, false);
}

} // namespace falx::cpu_passes
