// Turns the loads and stores of one item into those of a vector.
#include "compiler/cpu/items/collectives.hpp"
#include "compiler/cpu/items/private_arrays.hpp"
#include "compiler/cpu/widen/prefetch.hpp"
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

bool is_private_element(const Value* address, const shape_analysis& shapes) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  return variable != nullptr && element_size(*variable) != 0 && shapes.of(address) == shapes.of(variable);
}

} // namespace

/// A record counts as one.
std::size_t widener::count_scattered_accesses() const {
  return count_if(all(m_function), [&](const Instruction* each) {
    const record* whole = m_records.of(*each);
    return whole != nullptr ? !whole->is_dense && whole->fields[0] == each : is_scattered(*each, m_shapes);
  });
}

Value* widener::emit_access(const Instruction& access) {
  Value* address = address_of(access);
  if (const auto* load = dyn_cast<LoadInst>(&access))
    if (Value* shuffled = shuffle_lane_buffer(*load)) return shuffled;
  const shape likely = m_shapes.guess(address);
  const access_kind kind = classify_access(access, likely);
  if (kind == access_kind::scattered) return access_scattered(access);

  // An interleaved load reads what lies between the lanes, so those at both ends must be there.
  Value* holds = kind == access_kind::interleaved ? all_are_active() : m_builder.getTrue();
  premise weakest = isa<Constant>(holds) ? premise::none : premise::pattern;
  Value* first = first_lane_of_guess(address, holds, weakest);
  return choose(
      holds, [&] { return access_strided(access, first, *likely); },
      [&] { return weakest == premise::pattern ? access_scattered(access, true) : lane_by_lane(&access)[0]; });
}

/// For a value that has only a hint: tests that the active lanes are so spaced.
Value* widener::first_lane_of_hint(Value* original, std::int64_t stride, Value*& holds) {
  Value* lanes = m_builder.CreateFreeze(held(original));
  Value* lane = first_active_lane();
  Value* first = moved_on(m_builder.CreateExtractElement(lanes, lane), lane, -stride);
  Value* are_right = m_builder.CreateICmpEQ(lanes, evenly_spaced(first, stride));
  holds =
      m_builder.CreateAnd(holds, m_builder.CreateAndReduce(m_builder.CreateOr(are_right, m_builder.CreateNot(m_mask))));
  return first;
}

/// Adds the premises of shape_analysis::guess to `holds`.
Value* widener::first_lane_of_guess(Value* original, Value*& holds, premise& weakest) {
  if (m_shapes.of(original)) return held(original);
  if (const shape hinted = m_shapes.hint(original)) {
    weakest = premise::pattern;
    return first_lane_of_hint(original, *hinted, holds);
  }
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
  switch (classify_access(access, stride)) {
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

  // All lanes own such an element, and a load need not wait for a plain store as it does for a masked one.
  const bool is_private = is_private_element(address_of(access), m_shapes);
  if (is_private && stored != nullptr && !has_all_lanes())
    stored = m_builder.CreateSelect(m_mask, stored, m_builder.CreateAlignedLoad(vector, start, alignment));
  if (!backwards) emit_prefetch(m_builder, access, start, m_function.getDataLayout().getTypeStoreSize(vector));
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
  if (has_all_lanes() || is_private)
    loaded = whole();
  else if (has_masks && (stored == nullptr || vector_bits(m_function) == 512))
    loaded = masked();
  else
    loaded = choose(all_are_active(), whole, [&] {
      if (has_masks) return masked();
      Value* lanes = access_scattered(access, true);
      return lanes != nullptr ? in_memory_order(lanes) : nullptr;
    });
  return loaded != nullptr ? in_memory_order(loaded) : nullptr;
}

/// Sends the inactive lanes to a spare location, which saves a branch for each lane.
Value* widener::or_spare(Value* addresses, Type* type, Align alignment) {
  return m_builder.CreateSelect(m_mask, addresses, m_builder.CreateVectorSplat(m_width, new_slot(type, alignment)));
}

bool widener::has_gather_or_scatter(const Instruction& access) const {
  Type* type = getLoadStoreType(&access);
  if (!VectorType::isValidElementType(type)) return false;
  auto* vector = cast<VectorType>(vector_of(type));
  const Align alignment = getLoadStoreAlignment(&access);
  if (isa<LoadInst>(access))
    return m_target.isLegalMaskedGather(vector, alignment) && !m_target.forceScalarizeMaskedGather(vector, alignment);
  return m_target.isLegalMaskedScatter(vector, alignment) && !m_target.forceScalarizeMaskedScatter(vector, alignment);
}

Value* widener::access_scattered(const Instruction& access, bool is_second_choice) {
  Type* type = getLoadStoreType(&access);
  Value* address = address_of(access);
  const Align alignment = getLoadStoreAlignment(&access);
  constexpr std::size_t many = 32;
  // The gather instruction is short, but AMD's processors wait for the cache misses of one before they start the next.
  const bool is_one_of_many = m_scattered_accesses > many && isa<LoadInst>(access) && !has_all_lanes();
  if ((is_second_choice || is_one_of_many || m_saves_code) && has_gather_or_scatter(access)) {
    if (isa<LoadInst>(access))
      return with_type_of(access, m_builder.CreateMaskedGather(vector_of(type), as_vector(address), alignment, m_mask));
    with_type_of(access,
                 m_builder.CreateMaskedScatter(as_vector(access.getOperand(0)), as_vector(address), alignment, m_mask));
    return nullptr;
  }
  if (m_saves_code || !VectorType::isValidElementType(type)) return lane_by_lane(&access)[0];

  Type* vector = vector_of(type);
  Value* addresses = has_all_lanes() ? nullptr : or_spare(as_vector(address), type, alignment);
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
  if (classify_access(load, size) != access_kind::contiguous || count > 4 * m_width) return nullptr;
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
