// SYCL's indices have 64 bits, and a GPU's arithmetic 32. Where the launch vouches for the values:
//
//   i = zext(group) * zext(size) + zext(item);    =>    i = zext(group * size + item);
//   row = i / parameter.width;                          row = i / zext(low half of parameter.width);
//
// LLVM then narrows what follows, and drops the care for negative numbers where the program keeps an id in an int.
#include "compiler/link/nvptx/versions/versions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::detail::device_link {
namespace {

bool is_costly_arithmetic(const llvm::Instruction& instruction) {
  return instruction.isIntDivRem() ||
         (instruction.getOpcode() == llvm::Instruction::Mul && !llvm::isa<llvm::Constant>(instruction.getOperand(1)));
}

bool divides(const llvm::Use& use) {
  return llvm::cast<llvm::Instruction>(use.getUser())->isIntDivRem() && use.getOperandNo() == 1;
}

bool measures(const llvm::Use& use) {
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(use.getUser());
  return divides(use) || llvm::isa<llvm::GetElementPtrInst>(use.getUser()) ||
         (comparison != nullptr && comparison->isRelational());
}

/// Whether `value` comes to such a use through no other arithmetic than `steps`.
bool leads_to(const llvm::Value& value, bool (*is_wanted)(const llvm::Use&), std::initializer_list<unsigned> steps) {
  llvm::SetVector<const llvm::Value*> derived;
  derived.insert(&value);
  for (std::size_t next = 0; next < derived.size(); ++next) {
    for (const llvm::Use& use : derived[next]->uses()) {
      if (is_wanted(use)) return true;
      if (llvm::is_contained(steps, llvm::cast<llvm::Instruction>(use.getUser())->getOpcode()))
        derived.insert(use.getUser());
    }
  }
  return false;
}

/// A seed or a mask may well be large, and an offset negative. A launch would lose the whole version over one.
bool is_likely_small(const llvm::Value& value) {
  using kind = llvm::Instruction;
  if (value.getType()->isIntegerTy(32))
    return leads_to(value, divides, {kind::Mul, kind::Shl, kind::SExt, kind::Freeze});
  return value.getType()->isIntegerTy(64) &&
         leads_to(value, measures, {kind::Add, kind::Sub, kind::Mul, kind::Shl, kind::PHI, kind::Select, kind::Freeze});
}

void narrow_parameters(llvm::Function& kernel, version_facts& version) {
  const grid_places places = places_in(kernel);
  for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    const std::optional<std::uint64_t> place = place_in_parameter(load);
    if (!place || *place < sizeof(gpu_header)) continue;
    if (*place > places.groups(0) || !load.getType()->isIntegerTy(64)) { // the others follow from the grid's size
      if (!is_likely_small(load)) continue;
      require_word(version, *place, 0, narrow_limit - 1);
      if (load.getType()->isIntegerTy(64)) require_word(version, *place + 4, 0, 0);
    }
    llvm::IRBuilder<> builder(&load);
    llvm::LoadInst* low = load_parameter(builder, builder.getInt32Ty(), *place);
    low->setMetadata(
        llvm::LLVMContext::MD_range,
        llvm::MDBuilder(kernel.getContext()).createRange(llvm::APInt(32, 0), llvm::APInt(32, narrow_limit)));
    load.replaceAllUsesWith(builder.CreateZExt(low, load.getType(), "", true));
    load.eraseFromParent();
  }
}

struct axis_registers {
  llvm::Intrinsic::ID group, size, item;
};

constexpr axis_registers registers_by_axis[] = {
    {llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x, llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_x,
     llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x},
    {llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_y, llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_y,
     llvm::Intrinsic::nvvm_read_ptx_sreg_tid_y},
    {llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_z, llvm::Intrinsic::nvvm_read_ptx_sreg_ntid_z,
     llvm::Intrinsic::nvvm_read_ptx_sreg_tid_z}};

bool reads_register(const llvm::Value* value, llvm::Intrinsic::ID which) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getIntrinsicID() == which;
}

/// `value` as 32 bits, if it has them or is extended from them.
llvm::Value* unextended(llvm::Value* value) {
  using namespace llvm::PatternMatch;
  llvm::Value* inner = value;
  return match(value, m_CombineOr(m_ZExt(m_Value(inner)), m_Trunc(m_ZExt(m_Value(inner))))) ? inner : value;
}

/// Redoes `operation` in 32 bits that cannot overflow, if its operands fit the tests in some order. Returns the result.
llvm::Value* redo_narrow(llvm::Instruction& operation, auto fits_one, auto fits_other) {
  llvm::Value* left = unextended(operation.getOperand(0));
  llvm::Value* right = unextended(operation.getOperand(1));
  if (!operation.getType()->isIntegerTy() || operation.getType()->getIntegerBitWidth() < 32 ||
      !left->getType()->isIntegerTy(32) || !right->getType()->isIntegerTy(32) ||
      !((fits_one(left) && fits_other(right)) || (fits_one(right) && fits_other(left))))
    return nullptr;
  llvm::IRBuilder<> builder(&operation);
  llvm::Value* result = operation.getOpcode() == llvm::Instruction::Mul
                            ? builder.CreateMul(left, right, "", true, true)
                            : builder.CreateAdd(left, right, "", true, true);
  operation.replaceAllUsesWith(builder.CreateZExt(result, operation.getType(), "", true));
  return result;
}

void narrow_axis(llvm::Function& kernel, unsigned axis) {
  const axis_registers& own = registers_by_axis[axis];
  const auto is = [](llvm::Intrinsic::ID which) {
    return [which](const llvm::Value* value) { return reads_register(value, which); };
  };
  const auto is_group_count = [place = places_in(kernel).groups(axis)](const llvm::Value* value) {
    return place_in_parameter(*value) == place;
  };
  llvm::SmallPtrSet<const llvm::Value*, 4> first_ids;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    if (each.getOpcode() != llvm::Instruction::Mul) continue;
    if (const llvm::Value* first = redo_narrow(each, is(own.group), is(own.size))) first_ids.insert(first);
    redo_narrow(each, is_group_count, is(own.size));
  }
  for (llvm::Instruction& each : llvm::instructions(kernel))
    if (each.getOpcode() == llvm::Instruction::Add)
      redo_narrow(each, [&](const llvm::Value* value) { return first_ids.contains(value); }, is(own.item));
}

} // namespace

void assume_narrow_indices(llvm::Function& kernel, version_facts& version) {
  if (llvm::none_of(llvm::instructions(kernel), is_costly_arithmetic)) return;
  version.is_narrow = true;
  narrow_parameters(kernel, version);
  for (unsigned axis = 0; axis < places_in(kernel).dimensions; ++axis) narrow_axis(kernel, axis);
}

} // namespace falx::detail::device_link
