// Turns the loads and stores of one item into those of a vector.
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/widen/vector_math.hpp"
#include "compiler/cpu/widen/widener.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace falx::cpu_passes {
namespace {

Value* address_of(const Instruction& access) { return access.getOperand(isa<StoreInst>(access) ? 1 : 0); }

/// The vector touches only what its lanes would have, so what is known of their type holds for it.
template <class Access> Access* with_type_of(const Instruction& original, Access* access) {
  access->copyMetadata(original, {LLVMContext::MD_tbaa});
  return access;
}

} // namespace

/// A plain load or store that takes an instruction for each lane. A lane buffer's loads may become shuffles.
bool widener::is_scattered(const Instruction& instruction) const {
  if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
      m_shapes.of(&instruction))
    return false;
  const Value* address = address_of(instruction);
  return !calls(getUnderlyingObject(address), pseudo::lane_buffer) &&
         classify_access(instruction, m_shapes.guess(address), m_shapes.is_masked(instruction.getParent())) ==
             access_kind::scattered;
}

std::size_t widener::count_scattered_accesses() const {
  return count_if(all(m_function), [&](const Instruction* each) { return is_scattered(*each); });
}

Value* widener::emit_access(const Instruction& access) {
  Value* address = address_of(access);
  if (const auto* load = dyn_cast<LoadInst>(&access))
    if (Value* shuffled = shuffle_lane_buffer(*load)) return shuffled;
  const shape likely = m_shapes.guess(address);
  if (classify_access(access, likely, !has_all_lanes()) == access_kind::scattered) return access_scattered(access);
  if (m_shapes.of(address)) return access_strided(access, held(address), *likely);

  Value* holds = m_builder.getTrue();
  premise weakest = premise::none;
  Value* first = first_lane_of_guess(address, holds, weakest);
  return choose(
      holds, [&] { return access_strided(access, first, *likely); },
      [&] { return weakest == premise::pattern ? access_scattered(access) : lane_by_lane(&access)[0]; });
}

/// Adds the premises of shape_analysis::guess to `holds`.
Value* widener::first_lane_of_guess(Value* original, Value*& holds, premise& weakest) {
  if (m_shapes.of(original)) return held(original);
  const auto& instruction = *cast<Instruction>(original);
  SmallVector<Value*, 4> firsts;
  for (Value* operand : instruction.operands()) firsts.push_back(first_lane_of_guess(operand, holds, weakest));
  const auto strides =
      *shape_analysis::operand_strides(instruction, [&](const Value* each) { return m_shapes.guess(each); });
  const premise needed =
      all_of(strides, std::logical_not{}) ? premise::none : find_stride_rule(instruction, strides, m_width)->needs;
  if (needed != premise::none)
    holds = m_builder.CreateAnd(holds,
                                m_builder.CreateFreeze(emit_premise(m_builder, instruction, firsts, strides, m_width)));
  weakest = std::max(weakest, needed);
  return emit_first_lane(m_builder, instruction, firsts);
}

Value* widener::access_strided(const Instruction& access, Value* first, std::int64_t stride) {
  Type* type = getLoadStoreType(&access);
  switch (classify_access(access, stride, !has_all_lanes())) {
  case access_kind::uniform:
    if (isa<LoadInst>(access)) return m_builder.CreateVectorSplat(m_width, copy_with(m_builder, access, first));
    copy_with(m_builder, access, {in_lane(access.getOperand(0), first_active_lane()), first});
    return nullptr;
  case access_kind::interleaved: {
    // Two loads, each a whole number of registers, that begin and end with a lane.
    const auto spacing = static_cast<unsigned>(stride / m_function.getDataLayout().getTypeAllocSize(type));
    const unsigned half = m_width * spacing / 2;
    const auto load_from = [&](unsigned element) {
      return m_builder.CreateAlignedLoad(FixedVectorType::get(type, half),
                                         m_builder.CreateConstGEP1_32(type, first, element),
                                         commonAlignment(getLoadStoreAlignment(&access), stride / spacing));
    };
    SmallVector<int, 32> picks;
    for (unsigned lane = 0; lane < m_width; ++lane)
      picks.push_back(static_cast<int>((lane * spacing) + (lane < m_width / 2 ? 0 : spacing - 1)));
    Value* low = load_from(0);
    return m_builder.CreateShuffleVector(low, load_from(half - (spacing - 1)), picks);
  }
  default: return access_contiguous(access, first, stride < 0);
  }
}

Value* widener::access_contiguous(const Instruction& access, Value* first, bool backwards) {
  Type* type = getLoadStoreType(&access);
  Type* vector = vector_of(type);
  const Align alignment =
      commonAlignment(getLoadStoreAlignment(&access), m_function.getDataLayout().getTypeAllocSize(type));
  const auto in_memory_order = [&](Value* lanes) { return backwards ? m_builder.CreateVectorReverse(lanes) : lanes; };
  Value* start = backwards ? m_builder.CreateGEP(type, first, m_builder.getInt64(1 - std::int64_t{m_width})) : first;
  Value* stored = isa<StoreInst>(access) ? in_memory_order(as_vector(access.getOperand(0))) : nullptr;

  const auto whole = [&]() -> Value* {
    if (stored == nullptr) return with_type_of(access, m_builder.CreateAlignedLoad(vector, start, alignment));
    with_type_of(access, m_builder.CreateAlignedStore(stored, start, alignment));
    return nullptr;
  };
  const auto masked = [&]() -> Value* {
    Value* lanes = in_memory_order(m_mask);
    if (stored == nullptr) return with_type_of(access, m_builder.CreateMaskedLoad(vector, start, alignment, lanes));
    with_type_of(access, m_builder.CreateMaskedStore(stored, start, alignment, lanes));
    return nullptr;
  };
  // Before AVX-512 a masked store takes some ten times as long as a plain one.
  const bool has_masks = m_target.isLegalMaskedLoad(vector, alignment, 0);
  Value* loaded = nullptr;
  if (has_all_lanes())
    loaded = whole();
  else if (has_masks && (stored == nullptr || vector_bits(m_function) == 512))
    loaded = masked();
  else
    loaded = choose(m_builder.CreateAndReduce(m_mask), whole, [&] {
      if (has_masks) return masked();
      Value* lanes = access_scattered(access);
      return lanes != nullptr ? in_memory_order(lanes) : nullptr;
    });
  return loaded != nullptr ? in_memory_order(loaded) : nullptr;
}

Value* widener::access_scattered(const Instruction& access) {
  Type* type = getLoadStoreType(&access);
  if (m_saves_code || !VectorType::isValidElementType(type)) return lane_by_lane(&access)[0];
  Value* address = address_of(access);
  const Align alignment = getLoadStoreAlignment(&access);
  auto* vector = cast<VectorType>(vector_of(type));
  constexpr std::size_t many = 32;
  // The gather instruction is short, but AMD's processors wait for the cache misses of one before they start the next.
  if (m_scattered_accesses > many && isa<LoadInst>(access) && !has_all_lanes() &&
      m_target.isLegalMaskedGather(vector, alignment) && !m_target.forceScalarizeMaskedGather(vector, alignment))
    return with_type_of(access, m_builder.CreateMaskedGather(vector, as_vector(address), alignment, m_mask));

  // Inactive lanes go to a spare location, which saves a branch for each lane.
  Value* addresses = nullptr;
  if (!has_all_lanes()) {
    Value* spare = m_builder.CreateVectorSplat(m_width, new_slot(type, alignment));
    addresses = m_builder.CreateSelect(m_mask, as_vector(address), spare);
  }
  Value* stored = isa<StoreInst>(access) ? as_vector(access.getOperand(0)) : nullptr;
  Value* loaded = stored == nullptr ? PoisonValue::get(vector) : nullptr;
  for (unsigned index = 0; index < m_width; ++index) {
    Value* lane = m_builder.getInt32(index);
    Value* own = addresses != nullptr ? m_builder.CreateExtractElement(addresses, lane) : in_lane(address, lane);
    if (stored != nullptr)
      with_type_of(access, m_builder.CreateAlignedStore(m_builder.CreateExtractElement(stored, lane), own, alignment));
    else
      loaded = m_builder.CreateInsertElement(
          loaded, with_type_of(access, m_builder.CreateAlignedLoad(type, own, alignment)), lane);
  }
  return loaded;
}

/// A shuffle, if `load` reads a lane buffer at places that are known at compile time; otherwise null.
Value* widener::shuffle_lane_buffer(const LoadInst& load) {
  Value* address = address_of(load);
  const auto* buffer = dyn_cast<CallInst>(getUnderlyingObject(address));
  if (buffer == nullptr || !calls(buffer, pseudo::lane_buffer)) return nullptr;
  const DataLayout& layout = m_function.getDataLayout();
  Value* memory = m_everywhere.lookup(buffer);
  const std::uint64_t size = layout.getTypeAllocSize(load.getType());
  const std::uint64_t count = cast<ConstantInt>(buffer->getArgOperand(0))->getZExtValue() / size;
  if (classify_access(load, size, false) != access_kind::contiguous || count > 4 * m_width) return nullptr;
  SmallVector<int, 32> picks;
  for (unsigned lane = 0; lane < m_width; ++lane) {
    APInt offset(64, 0);
    const Value* base =
        in_lane(address, m_builder.getInt32(lane))->stripAndAccumulateConstantOffsets(layout, offset, true);
    if (base != memory || offset.urem(size) != 0 || offset.uge(count * size)) return nullptr;
    picks.push_back(static_cast<int>(offset.getZExtValue() / size));
  }
  Value* values = m_builder.CreateAlignedLoad(FixedVectorType::get(load.getType(), count), memory, Align(1));
  return m_builder.CreateShuffleVector(values, picks);
}

} // namespace falx::cpu_passes
