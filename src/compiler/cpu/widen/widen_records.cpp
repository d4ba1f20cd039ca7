// Loads and stores the fields of a record together: see records.hpp.
#include "compiler/cpu/widen/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::cpu_passes {

/// Null if `access` is done by itself.
const record* widener::record_of(const Instruction& access) const {
  const record* found = m_records.of(access);
  return found != nullptr && (found->is_dense || !m_saves_code) ? found : nullptr;
}

void widener::emit_record(const record& whole) {
  const Instruction& leader = *whole.fields[whole.leader];
  const unsigned count = whole.fields.size();
  const bool is_load = isa<LoadInst>(leader);
  Type* type = getLoadStoreType(&leader);
  Value* address = leader.getOperand(is_load ? 0 : 1);
  const Align alignment = commonAlignment(getLoadStoreAlignment(whole.fields[0]), type->getScalarSizeInBits() / 8);
  const auto start_of = [&](Value* field) {
    return m_builder.CreateGEP(type, field, m_builder.getInt64(-std::int64_t{whole.leader}));
  };

  // These take and give all records in one vector, lane after lane.
  Value* stored = nullptr;
  if (!is_load) {
    SmallVector<Value*, 8> fields;
    for (const Instruction* store : whole.fields) fields.push_back(as_vector(store->getOperand(0)));
    stored = m_builder.CreateShuffleVector(concatenateVectors(m_builder, fields), createInterleaveMask(m_width, count));
  }
  const auto transfer = [&](Value* start, unsigned first_lane, unsigned lanes) -> Value* {
    if (is_load) return m_builder.CreateAlignedLoad(FixedVectorType::get(type, count * lanes), start, alignment);
    m_builder.CreateAlignedStore(
        m_builder.CreateShuffleVector(stored, createSequentialMask(first_lane * count, lanes * count, 0)), start,
        alignment);
    return nullptr;
  };
  const auto one_by_one = [&]() -> Value* {
    Value* starts = nullptr;
    if (!has_all_lanes()) starts = or_spare(start_of(as_vector(address)), ArrayType::get(type, count), alignment);
    SmallVector<Value*, 32> records;
    for (unsigned index = 0; index < m_width; ++index) {
      Value* lane = m_builder.getInt32(index);
      records.push_back(
          transfer(starts != nullptr ? m_builder.CreateExtractElement(starts, lane) : start_of(in_lane(address, lane)),
                   index, 1));
    }
    return is_load ? concatenateVectors(m_builder, records) : nullptr;
  };
  // Short code for a vector that is not dense after all.
  const auto in_a_loop = [&]() -> Value* {
    const auto fields = lane_by_lane(whole.fields, [&](Value* lane, BasicBlock& before, value_map& scalars) {
      Value* start = start_of(in_lane(address, lane, &before));
      for (const auto [index, field] : enumerate(whole.fields))
        scalars[getLoadStorePointerOperand(field)] = m_builder.CreateConstGEP1_64(type, start, index);
    });
    if (!is_load) return nullptr;
    return m_builder.CreateShuffleVector(concatenateVectors(m_builder, fields), createInterleaveMask(m_width, count));
  };

  Value* loaded = nullptr;
  if (whole.is_dense) {
    Value* holds = all_are_active();
    premise weakest = premise::none;
    Value* first = first_lane_of_guess(address, holds, weakest);
    loaded = choose(holds, [&] { return transfer(start_of(first), 0, m_width); }, in_a_loop);
  } else {
    loaded = one_by_one();
  }
  for (unsigned index = 0; is_load && index < count; ++index)
    define(*whole.fields[index], m_builder.CreateShuffleVector(loaded, createStrideMask(index, count, m_width)));
}

} // namespace falx::cpu_passes
